-- Puts the tenant into every key and index, forces row-level security, and grants each role its share.

DROP TABLE tenant_row_assignments;

CREATE FUNCTION open_loops_current_tenant_id() RETURNS text LANGUAGE sql STABLE PARALLEL SAFE
RETURN nullif(pg_catalog.current_setting('open_loops.tenant_id', true), '');

DO $$
DECLARE
  -- The tables of the application: those that 0008 gave a tenant column.
  tables regclass[] := ARRAY(
    SELECT attrelid FROM pg_attribute JOIN pg_class ON pg_class.oid = attrelid
    WHERE relkind = 'r' AND relowner = 'open_loops_owner'::regrole AND attname = 'tenant_id' AND NOT attnotnull
  );
  name regclass;
  unassigned bigint;
  step text;
BEGIN
  FOREACH name IN ARRAY tables LOOP
    EXECUTE format('SELECT count(*) FROM %s WHERE tenant_id IS NULL', name) INTO unassigned;
    IF unassigned > 0 THEN
      RAISE 'table % has rows with no tenant (%); assign them with "loops admin tenant-backfill"', name, unassigned;
    END IF;
    EXECUTE format(
      'ALTER TABLE %s ALTER tenant_id SET NOT NULL, ALTER tenant_id SET DEFAULT open_loops_current_tenant_id()', name
    );
    -- One plan serves every tenant, so it must suit the largest and not the average.
    EXECUTE format('ALTER TABLE %s ALTER tenant_id SET (n_distinct = 1)', name);
    EXECUTE format('GRANT SELECT, INSERT, UPDATE, DELETE ON %s TO open_loops_runtime', name);
  END LOOP;

  FOREACH step IN ARRAY ARRAY(
    WITH keys AS (
      SELECT conrelid::regclass AS owner, conname, contype, conindid, pg_get_constraintdef(oid) AS definition
      FROM pg_constraint WHERE conrelid = ANY (tables) AND contype IN ('p', 'u', 'f')
    )
    SELECT statement FROM (
      SELECT 1, format('ALTER TABLE %s DROP CONSTRAINT %I', owner, conname) FROM keys WHERE contype = 'f'
      UNION ALL
      SELECT 2, format('DROP INDEX %s; %s', indexrelid::regclass,
        replace(pg_get_indexdef(indexrelid), ' USING btree (', ' USING btree (tenant_id, '))
      FROM pg_index WHERE indrelid = ANY (tables) AND indexrelid NOT IN (SELECT conindid FROM keys WHERE contype <> 'f')
      UNION ALL
      SELECT 3, format('ALTER TABLE %s DROP CONSTRAINT %2$I, ADD CONSTRAINT %2$I %3$s', owner, conname,
        replace(definition, '(', '(tenant_id, '))
      FROM keys WHERE contype <> 'f'
      UNION ALL
      -- SET NULL must name its columns, or it would clear the tenant too.
      SELECT 4, format('ALTER TABLE %s ADD CONSTRAINT %I %s', owner, conname, replace(
        replace(definition, '(', '(tenant_id, '), 'ON DELETE SET NULL', 'ON DELETE SET NULL ' || substring(definition, '\(.*?\)')
      ))
      FROM keys WHERE contype = 'f'
      UNION ALL
      -- A table with a parent reaches its tenant through that, which spares each insert a lock on the tenant's row.
      SELECT 5, format('ALTER TABLE %s ADD FOREIGN KEY (tenant_id) REFERENCES tenants', root)
      FROM unnest(tables) root WHERE root NOT IN (SELECT owner FROM keys WHERE contype = 'f')
    ) steps (position, statement) ORDER BY position, statement
  ) LOOP
    EXECUTE step;
  END LOOP;

  FOR name, step IN
    SELECT attrelid, attname FROM pg_attribute JOIN pg_class ON pg_class.oid = attrelid
    WHERE relkind = 'r' AND relowner = 'open_loops_owner'::regrole
      AND attname = CASE relname WHEN 'tenants' THEN 'id' ELSE 'tenant_id' END
  LOOP
    EXECUTE format('ALTER TABLE %s ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY', name);
    EXECUTE format(
      'CREATE POLICY tenant_rows ON %s TO open_loops_runtime USING (%I = (SELECT open_loops_current_tenant_id()))',
      name, step
    );
    -- For the functions below, the admin commands and pg_dump.
    EXECUTE format('CREATE POLICY all_rows ON %s TO open_loops_owner USING (true)', name);
  END LOOP;
END $$;

GRANT SELECT ON tenants, audit_events TO open_loops_runtime;

CREATE FUNCTION open_loops_reject_runtime_tenant_update() RETURNS trigger LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF current_user = 'open_loops_runtime' THEN
    RAISE insufficient_privilege USING MESSAGE = 'the runtime role may not update tenants';
  END IF;
  RETURN NEW;
END $$;

CREATE TRIGGER open_loops_reject_runtime_tenant_update BEFORE UPDATE ON tenants
FOR EACH ROW EXECUTE FUNCTION open_loops_reject_runtime_tenant_update();

-- These are PL/pgSQL because it keeps its plans between calls.

CREATE FUNCTION open_loops_authenticate_key(p_kid text, p_token_hash text) RETURNS TABLE (
  kid text, app text, agent text, scopes jsonb, token_hash text,
  issued_at timestamptz, expires_at timestamptz, revoked_at timestamptz, disabled_at timestamptz,
  tenant_id text, tenant_status text, principal_id text, principal_status text, membership_status text,
  token_kind text, roles text[], labels text[], claim_scope text
) LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY
  SELECT k.kid, k.app, k.agent, k.scopes, k.token_hash, k.issued_at, k.expires_at, k.revoked_at, k.disabled_at,
    k.tenant_id, t.status, k.principal_id, p.status, m.status, k.token_kind, ARRAY[k.role], k.labels, k.claim_scope
  FROM public.api_keys k
  JOIN public.tenants t ON t.id = k.tenant_id
  JOIN public.principals p ON (p.tenant_id, p.id) = (k.tenant_id, k.principal_id)
  JOIN public.tenant_memberships m ON (m.tenant_id, m.principal_id, m.role) = (k.tenant_id, k.principal_id, k.role)
  WHERE k.kid = p_kid AND k.token_hash = p_token_hash;
END $$;

CREATE FUNCTION open_loops_append_auth_audit(
  p_id text, p_kid text, p_token_hash text, p_request_id text, p_operation_id text, p_decision text,
  p_deny_reason text, p_metadata jsonb
) RETURNS void LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  INSERT INTO public.audit_events (tenant_id, id, kid, principal_id, request_id, operation_id, decision, deny_reason, metadata)
  SELECT tenant_id, p_id, kid, principal_id, p_request_id, p_operation_id, p_decision, p_deny_reason, coalesce(p_metadata, '{}')
  FROM public.api_keys WHERE kid = p_kid AND token_hash = p_token_hash;
  IF FOUND THEN
    RETURN;
  ELSIF p_decision IS DISTINCT FROM 'deny' THEN
    RAISE 'only a denial can be recorded without a known key';
  END IF;
  INSERT INTO public.preauth_audit_events (id, kid, request_id, operation_id, deny_reason)
  VALUES (p_id, p_kid, p_request_id, p_operation_id, p_deny_reason)
  ON CONFLICT (slot) DO UPDATE SET (id, created_at, kid, request_id, operation_id, deny_reason) =
    (p_id, now(), p_kid, p_request_id, p_operation_id, p_deny_reason);
END $$;

CREATE FUNCTION open_loops_append_webhook_audit(
  p_id text, p_tenant_id text, p_request_id text, p_deny_reason text, p_route text
) RETURNS void LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  INSERT INTO public.audit_events (tenant_id, id, principal_id, request_id, operation_id, decision, deny_reason, metadata)
  VALUES (
    p_tenant_id, p_id, 'webhook', p_request_id, 'sendEvent', CASE WHEN p_deny_reason IS NULL THEN 'allow' ELSE 'deny' END,
    p_deny_reason, jsonb_build_object('subject', p_route)
  );
END $$;

-- All that a server may learn across tenants: which have work, and when the next will.

CREATE FUNCTION open_loops_due_tenants(p_now bigint) RETURNS SETOF text
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY SELECT t.id FROM public.tenants t
  WHERE t.status = 'active' AND (SELECT min(wake_at) FROM public.loops WHERE tenant_id = t.id) <= p_now;
END $$;

CREATE FUNCTION open_loops_next_wake_at(p_now bigint) RETURNS bigint
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN min((SELECT min(wake_at) FROM public.loops WHERE tenant_id = t.id AND wake_at > p_now))
  FROM public.tenants t WHERE t.status = 'active';
END $$;

CREATE FUNCTION open_loops_tenants_needing_upkeep(p_now bigint, p_requests_before bigint) RETURNS SETOF text
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY SELECT t.id FROM public.tenants t
  WHERE (SELECT min(lease_expires_at) FROM public.runs WHERE tenant_id = t.id AND worker_id IS NOT NULL) <= p_now
    OR (SELECT min(created_at) FROM public.requests WHERE tenant_id = t.id) < p_requests_before;
END $$;

-- A signed webhook has no key to name its tenant. The server then checks the signature as that tenant.
CREATE FUNCTION open_loops_webhook_tenants(p_route text, p_limit bigint) RETURNS SETOF text
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY SELECT t.id FROM public.tenants t
  WHERE t.status = 'active' AND 1 = coalesce(
    (SELECT signed FROM public.routes WHERE tenant_id = t.id AND id = p_route),
    (SELECT signed FROM public.routes WHERE tenant_id = t.id AND name = p_route)
  ) LIMIT p_limit;
END $$;

CREATE FUNCTION open_loops_tenants_with_alerts(p_route text) RETURNS TABLE (id text, first_due_at bigint)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY SELECT t.id, d.due_at FROM public.tenants t, LATERAL (
    SELECT due_at FROM public.alert_deliveries WHERE tenant_id = t.id AND route = p_route AND due_at IS NOT NULL
    ORDER BY due_at LIMIT 1
  ) d WHERE t.status = 'active';
END $$;

-- Only for a table that has doubled, so the cost stays in proportion to the growth.
CREATE FUNCTION open_loops_analyze_grown_tables() RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  name regclass;
BEGIN
  FOR name IN
    SELECT oid FROM pg_class WHERE CASE WHEN relkind = 'r' AND relowner = 'open_loops_owner'::regrole
      THEN pg_relation_size(oid) / current_setting('block_size')::int > 2 * relpages + 2 END
  LOOP
    EXECUTE format('ANALYZE (SKIP_LOCKED) %s', name);
  END LOOP;
END $$;

REVOKE ALL ON FUNCTION
  open_loops_current_tenant_id, open_loops_reject_runtime_tenant_update, open_loops_authenticate_key,
  open_loops_append_auth_audit, open_loops_due_tenants, open_loops_next_wake_at, open_loops_tenants_needing_upkeep,
  open_loops_webhook_tenants, open_loops_analyze_grown_tables, open_loops_tenants_with_alerts, open_loops_append_webhook_audit
FROM PUBLIC;
GRANT EXECUTE ON FUNCTION
  open_loops_current_tenant_id, open_loops_due_tenants, open_loops_next_wake_at, open_loops_tenants_needing_upkeep,
  open_loops_webhook_tenants, open_loops_analyze_grown_tables, open_loops_tenants_with_alerts
TO open_loops_runtime;
GRANT EXECUTE ON FUNCTION open_loops_authenticate_key, open_loops_append_auth_audit, open_loops_append_webhook_audit
TO open_loops_authenticator;
