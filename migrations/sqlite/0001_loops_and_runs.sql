-- A record is whole in `body`, as JSON. The other columns copy what indexes and constraints need.

CREATE TABLE loops (
  id TEXT PRIMARY KEY,
  version INTEGER NOT NULL,
  name TEXT NOT NULL,
  name_scope TEXT NOT NULL,
  status TEXT NOT NULL,
  labels TEXT NOT NULL,
  archived_at INTEGER NOT NULL,
  next_run_at INTEGER NOT NULL,
  wake_at INTEGER,
  standing INTEGER,
  body TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX loops_by_name ON loops (name, name_scope);
CREATE INDEX loops_in_order ON loops (archived_at, status, next_run_at, id);
CREATE INDEX loops_internal ON loops (id) WHERE archived_at < 0;
CREATE INDEX loops_due ON loops (wake_at) WHERE wake_at IS NOT NULL;

CREATE TABLE runs (
  id TEXT PRIMARY KEY,
  version INTEGER NOT NULL,
  loop_id TEXT NOT NULL REFERENCES loops (id) ON DELETE CASCADE,
  slot_at INTEGER,
  attempt INTEGER NOT NULL,
  status TEXT NOT NULL,
  queue TEXT,
  ready_at INTEGER,
  waits TEXT,
  worker_id TEXT,
  must_stop INTEGER NOT NULL,
  lease_expires_at INTEGER,
  started_at INTEGER,
  claimed INTEGER NOT NULL,
  depth INTEGER NOT NULL,
  parent_id TEXT REFERENCES runs (id) ON DELETE CASCADE,
  part_key TEXT,
  workflow_id TEXT,
  idempotency_key TEXT,
  goal_status TEXT,
  body TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX runs_once_per_slot ON runs (loop_id, slot_at, attempt) WHERE slot_at IS NOT NULL;
CREATE INDEX runs_of_loop ON runs (loop_id, depth, id);
CREATE INDEX runs_by_status ON runs (status, id, depth) WHERE status <> 'succeeded';
CREATE INDEX runs_of_loop_by_status ON runs (loop_id, status, id) WHERE status <> 'succeeded';
CREATE INDEX runs_ready ON runs (queue, ready_at, id) WHERE ready_at IS NOT NULL;
CREATE INDEX runs_assigned ON runs (worker_id) WHERE worker_id IS NOT NULL;
CREATE INDEX runs_by_parent ON runs (parent_id, id) WHERE parent_id IS NOT NULL;
CREATE INDEX runs_by_part ON runs (part_key, id) WHERE part_key IS NOT NULL;
CREATE INDEX runs_of_workflow ON runs (workflow_id, id) WHERE workflow_id IS NOT NULL;
CREATE INDEX runs_of_workflows ON runs (id) WHERE workflow_id IS NOT NULL;
CREATE INDEX runs_with_goal ON runs (id) WHERE goal_status IS NOT NULL;
CREATE UNIQUE INDEX runs_once_per_key ON runs (idempotency_key) WHERE idempotency_key IS NOT NULL;

CREATE TABLE output_chunks (
  run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  start_offset INTEGER NOT NULL,
  end_offset INTEGER NOT NULL,
  stream TEXT NOT NULL,
  bytes BLOB NOT NULL,
  PRIMARY KEY (run_id, start_offset)
) STRICT;

CREATE TABLE late_results (
  id TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
  version INTEGER NOT NULL,
  body TEXT NOT NULL
) STRICT;
