-- The first answer to each write that carried a request id.

CREATE TABLE requests (
  id TEXT PRIMARY KEY,
  version BIGINT NOT NULL,
  created_at BIGINT NOT NULL,
  body TEXT NOT NULL
);
CREATE INDEX requests_by_age ON requests (created_at);

-- The checked rows of imports that have not committed. `keys` holds their key columns, as a JSON array.

CREATE TABLE staged_rows (
  import_id TEXT COLLATE "C" NOT NULL,
  kind TEXT NOT NULL,
  id TEXT COLLATE "C" NOT NULL,
  fate TEXT NOT NULL,
  name TEXT,
  page BIGINT NOT NULL,
  depth BIGINT NOT NULL,
  slot_at BIGINT,
  loop_id TEXT,
  keys TEXT,
  body TEXT,
  bytes BYTEA,
  PRIMARY KEY (import_id, kind, id)
);
