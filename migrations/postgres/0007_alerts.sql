CREATE TABLE alert_settings (
  id TEXT PRIMARY KEY,
  version BIGINT NOT NULL,
  body TEXT NOT NULL
);

-- The outbox. An alert is still owed when its loop is deleted, so it does not refer to it.
CREATE TABLE alert_deliveries (
  id TEXT PRIMARY KEY,
  version BIGINT NOT NULL,
  loop_id TEXT,
  route TEXT NOT NULL,
  line TEXT NOT NULL,
  status TEXT NOT NULL,
  due_at BIGINT,
  body TEXT NOT NULL
);
CREATE INDEX alert_deliveries_due ON alert_deliveries (route, due_at) WHERE due_at IS NOT NULL;
CREATE INDEX alert_deliveries_in_line ON alert_deliveries (line, status, id) WHERE status = 'pending';
CREATE INDEX alert_deliveries_by_status ON alert_deliveries (status, id);
