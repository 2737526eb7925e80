import { sha256 } from "../../core/canonical.ts";
import { invalid, quote } from "../../core/errors.ts";
import { assume, type Connection, ROLES, rowsOf, type Step } from "../store/postgres/pool.ts";
import { type BackfillBundle, parseBackfillBundle } from "./backfill_bundle.ts";
import { lockLedger } from "./migrate.ts";
import { asMigrator, refused } from "./session.ts";

const ROWS_PER_STATEMENT = 10_000;

/** The tables whose rows wait for a tenant and have an id to be named by. Others follow their parent rows. */
const ASSIGNABLE = `
  SELECT relname::text AS name FROM pg_class
  JOIN pg_attribute tenant ON tenant.attrelid = pg_class.oid AND tenant.attname = 'tenant_id' AND NOT tenant.attnotnull
  JOIN pg_attribute id ON id.attrelid = pg_class.oid AND id.attname = 'id'
  WHERE relkind = 'r' AND relowner = '${ROLES.owner}'::regrole ORDER BY 1`;

const given = (columns: string) => `json_to_recordset($1::text::json) AS given (${columns})`;
const TENANTS = given("id text, slug text, name text, status text");
const MEMBERSHIPS = given(`"tenantId" text, "principalId" text, status text, roles text[]`);
const PRINCIPALS =
  `json_to_recordset($2::text::json) AS principal (id text, kind text, "displayName" text, status text)`;

const TAKEN_SLUG = `
  SELECT slug FROM ${TENANTS} JOIN tenants USING (slug) WHERE tenants.id <> given.id LIMIT 1`;

const SAVE_TENANTS = `
  INSERT INTO tenants (id, slug, name, status) SELECT * FROM ${TENANTS}
  ON CONFLICT (id) DO UPDATE SET (slug, name, status) = (excluded.slug, excluded.name, excluded.status)`;

// A principal has a row in each tenant that it is a member of.
const SAVE_PRINCIPALS = `
  INSERT INTO principals (tenant_id, id, kind, display_name, status)
  SELECT tenant_id, principal.* FROM (
    SELECT "tenantId", "principalId" FROM ${MEMBERSHIPS} UNION SELECT tenant_id, id FROM principals
  ) member (tenant_id, id) JOIN ${PRINCIPALS} USING (id)
  ON CONFLICT (tenant_id, id) DO UPDATE
  SET (kind, display_name, status) = (excluded.kind, excluded.display_name, excluded.status)`;

const EXTEND_PRINCIPALS = `
  INSERT INTO principals (tenant_id, id, kind, display_name, status)
  SELECT "tenantId", id, kind, display_name, principals.status FROM ${MEMBERSHIPS} JOIN principals ON id = "principalId"
  ON CONFLICT DO NOTHING`;

const CLEAR_ROLES = `
  DELETE FROM tenant_memberships USING ${MEMBERSHIPS} WHERE (tenant_id, principal_id) = ("tenantId", "principalId")`;

const SAVE_ROLES = `
  INSERT INTO tenant_memberships (tenant_id, principal_id, role, status)
  SELECT DISTINCT "tenantId", "principalId", unnest(roles), status FROM ${MEMBERSHIPS}`;

const ASSIGN = `INSERT INTO tenant_row_assignments SELECT * FROM ${
  given(`"table" text, "rowId" text, "tenantId" text`)
}`;

/** What was loaded. */
export interface BackfillResult {
  /** Of the bundle as compact JSON, with its keys in the file's order. */
  digest: string;
  assignments: number;
  /** Key bindings have nothing to bind, because every key is made for a tenant. */
  unusedKeyBindings: number;
}

async function requireOpenWindow(connection: Connection): Promise<void> {
  const pending = (await lockLedger(connection)).map(({ id }) => id);
  if (pending.includes("0008_tenant_prepare")) {
    throw refused('Cannot load a tenant backfill before 0008_tenant_prepare; run "loops admin migrate"');
  }
  if (!pending.includes("0009_tenant_backfill")) {
    throw refused("Cannot load a tenant backfill: tenancy is enforced, so every row has its tenant");
  }
}

async function checkReferences(connection: Connection, bundle: BackfillBundle): Promise<void> {
  const names = async (...step: Step) => (await rowsOf<{ name: string }>(connection, step)).map(({ name }) => name);
  const ids = async (table: "tenants" | "principals") =>
    new Set([...await names(`SELECT id AS name FROM ${table}`), ...bundle[table].map(({ id }) => id)]);
  const known = {
    tenantId: await ids("tenants"),
    principalId: await ids("principals"),
    table: new Set(await names(ASSIGNABLE)),
  };
  for (const list of ["memberships", "keyBindings", "rowAssignments"] as const) {
    bundle[list].forEach((item: Partial<Record<keyof typeof known, string>>, index) => {
      for (const field of ["tenantId", "principalId", "table"] as const) {
        if (item[field] === undefined || known[field].has(item[field])) continue;
        const fault = field === "table" ? `not one of ${[...known.table].join(", ")}` : "in no bundle loaded so far";
        throw invalid(`Invalid ${list}.${index}.${field}: ${quote(item[field])} is ${fault}`);
      }
    });
  }
  const [taken] = await rowsOf<{ slug: string }>(connection, [TAKEN_SLUG, [JSON.stringify(bundle.tenants)]]);
  if (taken) throw invalid(`Invalid tenants: another tenant has the slug ${quote(taken.slug)}`);
}

/** Loads a bundle, whole or not at all, for `0009_tenant_backfill` to apply. Its assignments replace earlier ones. */
export async function loadBackfill(migratorDsn: string, input: unknown): Promise<BackfillResult> {
  const bundle = await parseBackfillBundle(input);
  const { rowAssignments, keyBindings } = bundle;
  const memberships = JSON.stringify(bundle.memberships);
  await asMigrator(migratorDsn, async (connection) => {
    await requireOpenWindow(connection);
    await rowsOf(connection, assume("owner"));
    await checkReferences(connection, bundle);
    await rowsOf(
      connection,
      [SAVE_TENANTS, [JSON.stringify(bundle.tenants)]],
      [SAVE_PRINCIPALS, [memberships, JSON.stringify(bundle.principals)]],
      ...[EXTEND_PRINCIPALS, CLEAR_ROLES, SAVE_ROLES].map((sql): Step => [sql, [memberships]]),
      ["TRUNCATE tenant_row_assignments"],
    );
    for (let at = 0; at < rowAssignments.length; at += ROWS_PER_STATEMENT) {
      await rowsOf(connection, [ASSIGN, [JSON.stringify(rowAssignments.slice(at, at + ROWS_PER_STATEMENT))]]);
    }
  });
  const digest = `sha256:${await sha256(JSON.stringify(input))}`;
  return { digest, assignments: rowAssignments.length, unusedKeyBindings: keyBindings.length };
}
