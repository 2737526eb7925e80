import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { loadBackfill } from "../../adapters/admin/backfill.ts";
import { migrate } from "../../adapters/admin/migrate.ts";
import { Cli } from "../support/cli.ts";
import { query } from "../support/postgres.ts";
import { admin, sharedCluster } from "./support.ts";

const cluster = sharedCluster();
const manual = await Deno.readTextFile(new URL("../../docs/identity-cutover.md", import.meta.url));
const BUNDLE = JSON.parse(/```json\n([^`]*)```/.exec(manual)[1]);
const [{ id: tenantId }] = BUNDLE.tenants;
const [{ rowId: loopId }] = BUNDLE.rowAssignments;

const values = async (dsn, sql) => (await query(dsn, sql)).map((row) => Object.values(row).join(" "));

async function withRowsFromBeforeTenancy() {
  const db = await cluster().createDatabase();
  await migrate(db.migratorDsn);
  await query(
    db.superuserDsn,
    `INSERT INTO loops (id, version, name, name_scope, status, labels, archived_at, next_run_at, body)
       VALUES ('${loopId}', 1, 'n', '', 'active', '', 0, 0, '');
     INSERT INTO runs (id, version, loop_id, attempt, status, must_stop, claimed, depth, body)
       VALUES ('r', 1, '${loopId}', 1, 'failed', 0, 0, 0, '');
     INSERT INTO output_chunks VALUES ('r', 0, 0, 'stdout', '');
     INSERT INTO runners VALUES ('m', 1, '')`,
  );
  return db;
}

Deno.test("enforcement refuses until bundles of either schema id have given every row its tenant", async () => {
  await using cli = new Cli();
  const db = await withRowsFromBeforeTenancy();
  const run = (...args) => admin(cli, db.migratorDsn, ...args);
  const load = async (bundle) => {
    await Deno.writeTextFile(`${cli.dir}/b.json`, `\uFEFF${JSON.stringify(bundle, null, 2).replaceAll("\n", "\r\n")}`);
    return run("tenant-backfill", "--input", "b.json");
  };
  assert.match((await run("migrate", "--enforce-tenancy")).error.message, /loops has rows with no tenant \(1\)/);
  const digest = `sha256:${createHash("sha256").update(JSON.stringify(BUNDLE)).digest("hex")}`;
  assert.partialDeepStrictEqual(await load(BUNDLE), { evt: "tenant_backfill_loaded", digest, assignments: 1 });
  const refusal = await run("migrate", "--enforce-tenancy");
  assert.deepEqual([refusal.code, /runners has rows with no tenant/.test(refusal.error.message)], [4, true]);
  assert.deepEqual(await values(db.superuserDsn, "SELECT tenant_id IS NULL FROM loops"), ["true"]);

  const second = await load({
    schema: "open-loops.tenant-backfill/v1",
    tenants: [{ id: "t2", slug: "Other", name: "Other", status: "suspended" }],
    principals: [],
    memberships: [tenantId, "t2"].map((tenantId) => ({
      ...BUNDLE.memberships[0],
      tenantId,
      roles: ["member", "readonly"],
    })),
    keyBindings: [{ kid: "k", tenantId, principalId: BUNDLE.principals[0].id, tokenKind: "api_key" }],
    rowAssignments: [{ table: "loops", rowId: loopId, tenantId: "t2" }, {
      table: "runner_machines",
      rowId: "m",
      tenantId,
    }],
  });
  assert.match(second.stderr, /no key for 1 key binding/);
  assert.equal((await run("migrate", "--enforce-tenancy")).code, 0);
  const select = (sql) => values(db.superuserDsn, `SELECT ${sql} ORDER BY 1, 2`);
  assert.deepEqual(await select("o.tenant_id AS inherited, r.tenant_id FROM output_chunks o, runners r"), [
    `t2 ${tenantId}`,
  ]);
  assert.deepEqual(await select("slug, status, name FROM tenants"), ["acme active Acme", "other suspended Other"]);
  assert.deepEqual(await select("id, display_name FROM principals"), ["ops Operations", "ops Operations"]);
  assert.deepEqual(await select("role, count(*) FROM tenant_memberships GROUP BY 1"), ["member 2", "readonly 2"]);
  assert.match((await load(BUNDLE)).error.message, /tenancy is enforced/);
});

Deno.test("a bundle that is wrong, or too early, is refused whole", async () => {
  const empty = await cluster().createDatabase();
  await assert.rejects(loadBackfill(empty.migratorDsn, BUNDLE), { code: "ADMIN_REFUSED", message: /before 0008/ });
  const db = await withRowsFromBeforeTenancy();
  const [tenant] = BUNDLE.tenants;
  const [row] = BUNDLE.rowAssignments;
  const faults = [
    [{ schema: "loops.tenant-backfill/v2" }, /schema/],
    [{ keyBindings: undefined }, /keyBindings/],
    [{ tenants: [{ ...tenant, name: " " }] }, /tenants.0.name: must not be blank/],
    [{ tenants: [{ ...tenant, slug: "a b" }] }, /slug "a b"/],
    [{ tenants: [tenant, { ...tenant, id: "other" }] }, /"acme" is listed twice/],
    [{ principals: [] }, /memberships.0.principalId: "ops"/],
    [{ memberships: [{ ...BUNDLE.memberships[0], roles: [] }] }, /roles/],
    [{ rowAssignments: [row, row] }, /rowAssignments.1.* twice/],
    [{ rowAssignments: [{ ...row, tenantId: "nobody" }] }, /rowAssignments.0.tenantId: "nobody"/],
    [{ rowAssignments: [{ ...row, table: "tenants" }] }, /"tenants" is not one of .*loops/],
    [{ rowAssignments: [{ ...row, rowId: "a\0" }] }, /NUL/],
  ];
  for (const [change, message] of faults) {
    await assert.rejects(loadBackfill(db.migratorDsn, { ...BUNDLE, ...change }), { code: "VALIDATION_ERROR", message });
  }
  assert.deepEqual(await query(db.superuserDsn, "TABLE tenants"), []);

  const other = { ...tenant, id: "t2", slug: "other" };
  const split = [row, { table: "runs", rowId: "r", tenantId: "t2" }, { table: "runners", rowId: "m", tenantId }];
  await loadBackfill(db.migratorDsn, { ...BUNDLE, tenants: [tenant, other], rowAssignments: split });
  await assert.rejects(migrate(db.migratorDsn, { enforceTenancy: true }), { message: /"runs" violates foreign key/ });
  const taking = { ...BUNDLE, tenants: [{ ...tenant, slug: "other" }] };
  await assert.rejects(loadBackfill(db.migratorDsn, taking), { message: /another tenant has the slug "other"/ });
});
