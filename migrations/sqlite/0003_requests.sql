-- The first answer to each write that carried a request id.

CREATE TABLE requests (
  id TEXT PRIMARY KEY,
  version INTEGER NOT NULL,
  created_at INTEGER NOT NULL,
  body TEXT NOT NULL
) STRICT;
CREATE INDEX requests_by_age ON requests (created_at);

-- The checked rows of imports that have not committed. `keys` holds their key columns, as a JSON array.

CREATE TABLE staged_rows (
  import_id TEXT NOT NULL,
  kind TEXT NOT NULL,
  id TEXT NOT NULL,
  fate TEXT NOT NULL,
  name TEXT,
  page INTEGER NOT NULL,
  depth INTEGER NOT NULL,
  slot_at INTEGER,
  loop_id TEXT,
  keys TEXT,
  body TEXT,
  bytes BLOB,
  PRIMARY KEY (import_id, kind, id)
) STRICT;
