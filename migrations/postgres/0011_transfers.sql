-- Each store that was moved here from SQLite. The row commits with the data, so a rerun can tell whether that arrived.

CREATE TABLE transfers (
  tenant_id TEXT COLLATE "C" NOT NULL REFERENCES tenants,
  id TEXT COLLATE "C" NOT NULL,
  proof TEXT NOT NULL,
  committed_at TIMESTAMPTZ NOT NULL DEFAULT now(),
  undone_at TIMESTAMPTZ,
  PRIMARY KEY (tenant_id, id)
);

ALTER TABLE transfers ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY all_rows ON transfers TO open_loops_owner USING (true);
