-- The first answer to each write that carried a request id.

CREATE TABLE requests (
  id TEXT PRIMARY KEY,
  version BIGINT NOT NULL,
  created_at BIGINT NOT NULL,
  body TEXT NOT NULL
);
CREATE INDEX requests_by_age ON requests (created_at);
