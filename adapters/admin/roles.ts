import { type Connection, ROLES } from "../store/postgres/pool.ts";
import { runScript } from "./session.ts";

const { owner, migrator } = ROLES;
const ALL_ROLES = Object.values(ROLES);

// Roles belong to the cluster, so another database's migration may be making the same ones at this moment.
const PREPARE = `
DO $$
DECLARE
  name text;
  modern boolean := current_setting('server_version_num')::int >= 160000;
BEGIN
  IF modern THEN
    SET LOCAL createrole_self_grant = '';
  END IF;
  FOREACH name IN ARRAY '{${ALL_ROLES}}'::text[] LOOP
    BEGIN
      IF to_regrole(name) IS NULL THEN
        EXECUTE format('CREATE ROLE %I NOLOGIN', name);
      END IF;
    EXCEPTION
      WHEN duplicate_object OR unique_violation THEN NULL;
      WHEN insufficient_privilege THEN RAISE 'the login needs CREATEROLE, to create %', name;
    END;
    IF EXISTS (
      SELECT FROM pg_roles WHERE rolname = name
        AND (rolcanlogin OR rolsuper OR rolbypassrls OR rolcreaterole OR rolcreatedb OR rolreplication)
    ) THEN
      RAISE 'the role % must not be able to log in or have any other attribute', name;
    END IF;
  END LOOP;
  FOREACH name IN ARRAY '{${owner},${migrator}}'::text[] LOOP
    BEGIN
      IF NOT (pg_has_role(name, 'USAGE') AND pg_has_role(name, CASE WHEN modern THEN 'SET' ELSE 'MEMBER' END)) THEN
        EXECUTE format('GRANT %I TO SESSION_USER %s', name, CASE WHEN modern THEN 'WITH INHERIT TRUE, SET TRUE' END);
      END IF;
    EXCEPTION
      WHEN unique_violation THEN NULL;
      WHEN insufficient_privilege THEN
        RAISE 'the login may not grant %; have the creator of that role, or a superuser, run: %', name,
          CASE WHEN modern
            THEN format('GRANT ${ALL_ROLES.join(", ")} TO %I WITH ADMIN TRUE, INHERIT FALSE, SET FALSE', session_user)
            ELSE format('ALTER ROLE %I CREATEROLE', session_user)
          END;
    END;
  END LOOP;
  -- The logins of other Loops databases hold the same roles, and only this keeps them out.
  EXECUTE format('REVOKE ALL ON DATABASE %I FROM PUBLIC', current_database());
END $$;
REVOKE CREATE ON SCHEMA public FROM PUBLIC;
GRANT USAGE ON SCHEMA public TO ${ALL_ROLES};
GRANT CREATE ON SCHEMA public TO ${owner}`;

/** Makes the four roles if the cluster lacks them, lets the login act as two, and closes the database to others. */
export function prepareRoles(connection: Connection): Promise<void> {
  return runScript(connection, "set up the database roles", PREPARE);
}
