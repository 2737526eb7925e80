CREATE TABLE templates (
  id TEXT PRIMARY KEY,
  version INTEGER NOT NULL,
  name TEXT NOT NULL,
  body TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX templates_by_name ON templates (name);

CREATE TABLE routes (
  id TEXT PRIMARY KEY,
  version INTEGER NOT NULL,
  name TEXT NOT NULL,
  signed INTEGER NOT NULL,
  body TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX routes_by_name ON routes (name);

CREATE TABLE invocations (
  id TEXT PRIMARY KEY,
  version INTEGER NOT NULL,
  body TEXT NOT NULL
) STRICT;

-- An event stays known when its run is pruned or its route removed, so an item refers to neither.
CREATE TABLE work_items (
  id TEXT PRIMARY KEY,
  version INTEGER NOT NULL,
  unique_key TEXT NOT NULL,
  route_key TEXT NOT NULL,
  status TEXT NOT NULL,
  line_id TEXT,
  line_limit INTEGER,
  due_at INTEGER,
  waits_in_route TEXT,
  body TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX work_items_once_per_key ON work_items (unique_key);
CREATE INDEX work_items_by_status ON work_items (status, id);
CREATE INDEX work_items_by_route_key ON work_items (route_key, id);
CREATE INDEX work_items_in_line ON work_items (line_id, line_limit DESC, id) WHERE line_id IS NOT NULL;
CREATE INDEX work_items_due ON work_items (due_at, id) WHERE due_at IS NOT NULL;
CREATE INDEX work_items_waiting ON work_items (waits_in_route, id) WHERE waits_in_route IS NOT NULL;

CREATE TABLE signed_deliveries (
  id TEXT PRIMARY KEY,
  version INTEGER NOT NULL,
  item_id TEXT NOT NULL,
  body TEXT NOT NULL
) STRICT;
CREATE INDEX signed_deliveries_by_item ON signed_deliveries (item_id);
