-- Adds the canonical names beside the released ones, which stay as they are.
-- `identity-catalog-repair` runs this text again, so each statement also resets what it finds.
-- Readiness compares the routines with this text, so their types are spelled as PostgreSQL prints them.

-- Even a function's owner cannot replace it without the right to execute it.
DO $$
DECLARE
  routine regprocedure;
BEGIN
  FOR routine IN
    SELECT oid FROM pg_catalog.pg_proc WHERE pronamespace = 'public'::regnamespace AND proname IN (
      'loops_current_tenant_id', 'loops_reject_runtime_tenant_update', 'loops_authenticate_key', 'loops_append_auth_audit'
    )
  LOOP
    EXECUTE format('ALTER FUNCTION %1$s OWNER TO open_loops_owner; GRANT EXECUTE ON FUNCTION %1$s TO open_loops_owner', routine);
  END LOOP;
END $$;

CREATE OR REPLACE VIEW public.loops_schema_migrations AS
SELECT id, checksum, applied_at FROM public.open_loops_schema_migrations;

CREATE OR REPLACE FUNCTION public.loops_current_tenant_id() RETURNS text LANGUAGE sql STABLE PARALLEL SAFE AS $$
  SELECT coalesce(
    nullif(pg_catalog.current_setting('loops.tenant_id', true), ''),
    nullif(pg_catalog.current_setting('open_loops.tenant_id', true), '')
  )
$$;

CREATE OR REPLACE FUNCTION public.loops_reject_runtime_tenant_update() RETURNS trigger LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF current_user = 'open_loops_runtime' THEN
    RAISE insufficient_privilege USING MESSAGE = 'the runtime role may not update tenants';
  END IF;
  RETURN NEW;
END $$;

CREATE OR REPLACE TRIGGER loops_reject_runtime_tenant_update BEFORE UPDATE ON public.tenants
FOR EACH ROW EXECUTE FUNCTION public.loops_reject_runtime_tenant_update();
ALTER TABLE public.tenants ENABLE TRIGGER loops_reject_runtime_tenant_update;

-- The wrappers run as their caller, so they give nobody more than the released functions do.

CREATE OR REPLACE FUNCTION public.loops_authenticate_key(p_kid text, p_token_hash text) RETURNS TABLE(
  kid text, app text, agent text, scopes jsonb, token_hash text,
  issued_at timestamp with time zone, expires_at timestamp with time zone,
  revoked_at timestamp with time zone, disabled_at timestamp with time zone,
  tenant_id text, tenant_status text, principal_id text, principal_status text, membership_status text,
  token_kind text, roles text[], labels text[], claim_scope text
) LANGUAGE sql STABLE ROWS 1 SET search_path = pg_catalog, pg_temp AS $$
  SELECT * FROM public.open_loops_authenticate_key(p_kid, p_token_hash)
$$;

CREATE OR REPLACE FUNCTION public.loops_append_auth_audit(
  p_id text, p_kid text, p_token_hash text, p_request_id text, p_operation_id text, p_decision text,
  p_deny_reason text, p_metadata jsonb
) RETURNS void LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
  SELECT public.open_loops_append_auth_audit(
    p_id, p_kid, p_token_hash, p_request_id, p_operation_id, p_decision, p_deny_reason, p_metadata
  )
$$;

ALTER VIEW public.loops_schema_migrations OWNER TO open_loops_owner;

-- Takes away every privilege, whoever holds it, so that only the grants below remain.
DO $$
DECLARE
  view regclass := 'public.loops_schema_migrations';
  routine regprocedure;
  holder oid;
BEGIN
  FOREACH routine IN ARRAY ARRAY[
    'public.loops_current_tenant_id()',
    'public.loops_reject_runtime_tenant_update()',
    'public.loops_authenticate_key(text, text)',
    'public.loops_append_auth_audit(text, text, text, text, text, text, text, jsonb)'
  ]::regprocedure[] LOOP
    EXECUTE format('ALTER FUNCTION %s OWNER TO open_loops_owner', routine);
    FOR holder IN
      SELECT grantee FROM pg_catalog.pg_proc, aclexplode(coalesce(proacl, acldefault('f', proowner))) WHERE oid = routine
    LOOP
      EXECUTE format('REVOKE ALL ON FUNCTION %s FROM %s CASCADE', routine,
        coalesce(nullif(holder, 0)::regrole::text, 'PUBLIC'));
    END LOOP;
    EXECUTE format('GRANT EXECUTE ON FUNCTION %s TO open_loops_owner', routine);
  END LOOP;

  FOR holder IN
    SELECT grantee FROM pg_catalog.pg_class, aclexplode(coalesce(relacl, acldefault('r', relowner))) WHERE oid = view
    UNION SELECT grantee FROM pg_catalog.pg_attribute, aclexplode(attacl) WHERE attrelid = view
  LOOP
    EXECUTE format('REVOKE ALL ON %s FROM %s CASCADE', view, coalesce(nullif(holder, 0)::regrole::text, 'PUBLIC'));
  END LOOP;
END $$;

GRANT SELECT ON public.loops_schema_migrations TO open_loops_owner, open_loops_migrator, open_loops_runtime;
GRANT EXECUTE ON FUNCTION public.loops_current_tenant_id TO open_loops_runtime;
GRANT EXECUTE ON FUNCTION public.loops_authenticate_key, public.loops_append_auth_audit TO open_loops_authenticator;
