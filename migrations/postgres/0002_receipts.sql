-- A receipt may describe a run of another scheduler, so it refers to no other table.

CREATE TABLE receipts (
  id TEXT PRIMARY KEY,
  version BIGINT NOT NULL,
  loop_id TEXT NOT NULL,
  repo TEXT NOT NULL,
  status TEXT NOT NULL,
  task_ids TEXT NOT NULL,
  knowledge_ids TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  body TEXT NOT NULL
);
CREATE INDEX receipts_in_order ON receipts (created_at, id);
CREATE INDEX receipts_of_loop ON receipts (loop_id, created_at, id);
