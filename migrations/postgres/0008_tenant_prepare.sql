-- Earlier migrations create tables as SQLite has them, with no tenant. This one and the next two find those
-- tables in the catalog, so that none can be left out.

DO $$
DECLARE
  item record;
BEGIN
  FOR item IN
    SELECT attrelid::regclass AS name,
      string_agg(format('ALTER %I TYPE TEXT COLLATE "C", ', attname), '') FILTER (WHERE atttypid = 'text'::regtype) AS texts
    FROM pg_attribute JOIN pg_class ON pg_class.oid = attrelid
    WHERE relkind = 'r' AND relowner = 'open_loops_owner'::regrole AND relname <> 'open_loops_schema_migrations'
    GROUP BY attrelid
  LOOP
    -- "C" sorts by bytes, as SQLite does, whatever the database's locale.
    EXECUTE format('ALTER TABLE %s %s ADD tenant_id TEXT COLLATE "C"', item.name, item.texts);
  END LOOP;
END $$;

CREATE TABLE tenants (
  id TEXT COLLATE "C" PRIMARY KEY CHECK (id <> ''),
  slug TEXT COLLATE "C" NOT NULL UNIQUE,
  status TEXT NOT NULL DEFAULT 'active' CHECK (status IN ('active', 'suspended')),
  created_at TIMESTAMPTZ NOT NULL DEFAULT now(),
  name TEXT
);

CREATE TABLE principals (
  tenant_id TEXT COLLATE "C" NOT NULL REFERENCES tenants,
  id TEXT COLLATE "C" NOT NULL,
  status TEXT NOT NULL DEFAULT 'active' CHECK (status IN ('active', 'suspended')),
  kind TEXT CHECK (kind IN ('human', 'service', 'machine')),
  display_name TEXT,
  PRIMARY KEY (tenant_id, id)
);

-- A key acts through one of these, so a second key with a higher role does not raise the first.
CREATE TABLE tenant_memberships (
  tenant_id TEXT COLLATE "C" NOT NULL,
  principal_id TEXT COLLATE "C" NOT NULL,
  role TEXT NOT NULL,
  status TEXT NOT NULL DEFAULT 'active' CHECK (status IN ('active', 'suspended')),
  PRIMARY KEY (tenant_id, principal_id, role),
  FOREIGN KEY (tenant_id, principal_id) REFERENCES principals
);

CREATE TABLE api_keys (
  tenant_id TEXT COLLATE "C" NOT NULL,
  kid TEXT COLLATE "C" NOT NULL,
  app TEXT NOT NULL,
  agent TEXT NOT NULL,
  scopes JSONB NOT NULL,
  token_hash TEXT NOT NULL,
  issued_at TIMESTAMPTZ NOT NULL,
  expires_at TIMESTAMPTZ,
  revoked_at TIMESTAMPTZ,
  disabled_at TIMESTAMPTZ,
  principal_id TEXT COLLATE "C" NOT NULL,
  role TEXT NOT NULL,
  token_kind TEXT NOT NULL CHECK (token_kind IN ('api_key', 'service', 'machine')),
  labels TEXT[] NOT NULL,
  claim_scope TEXT NOT NULL CHECK (claim_scope IN ('fleet', 'bound')),
  -- The key id leads, because a request names no tenant.
  PRIMARY KEY (kid, tenant_id),
  FOREIGN KEY (tenant_id, principal_id, role) REFERENCES tenant_memberships
);

CREATE TABLE audit_events (
  tenant_id TEXT COLLATE "C" NOT NULL REFERENCES tenants,
  id TEXT COLLATE "C" NOT NULL,
  created_at TIMESTAMPTZ NOT NULL DEFAULT now(),
  kid TEXT,
  principal_id TEXT,
  request_id TEXT,
  operation_id TEXT NOT NULL,
  decision TEXT NOT NULL CHECK (decision IN ('allow', 'deny')),
  deny_reason TEXT,
  metadata JSONB NOT NULL,
  PRIMARY KEY (tenant_id, id)
);
CREATE INDEX audit_events_denied ON audit_events (tenant_id, id) WHERE decision = 'deny';

-- Denials with no known tenant. Anyone can cause one, so the newest overwrite the oldest.
CREATE TABLE preauth_audit_events (
  slot INTEGER GENERATED ALWAYS AS IDENTITY (MAXVALUE 10000 CYCLE) PRIMARY KEY,
  id TEXT NOT NULL,
  created_at TIMESTAMPTZ NOT NULL DEFAULT now(),
  kid TEXT,
  request_id TEXT,
  operation_id TEXT NOT NULL,
  deny_reason TEXT
);

-- Which tenant each row from before tenancy belongs to.
CREATE TABLE tenant_row_assignments (
  table_name TEXT NOT NULL,
  row_id TEXT COLLATE "C" NOT NULL,
  tenant_id TEXT COLLATE "C" NOT NULL REFERENCES tenants,
  PRIMARY KEY (table_name, row_id)
);
