import assert from "node:assert/strict";
import { crossIdentity, repairIdentityCatalog } from "../../adapters/admin/identity.ts";
import { init } from "../../adapters/admin/init.ts";
import { openPostgres } from "../../adapters/store/postgres/open.ts";
import { query } from "../support/postgres.ts";
import { beforeCutover, catalogState, sharedCluster } from "./support.ts";

const cluster = sharedCluster();
const LEDGER = "open_loops_schema_migrations";
const VIEW = "loops_schema_migrations";
const READER = "loops_current_tenant_id";
const GUARD = "loops_reject_runtime_tenant_update";
const FIND = "loops_authenticate_key";
const AUDIT = "loops_append_auth_audit";
const code = "ADMIN_REFUSED";

// Each test leaves its database as it found it, so that two serve them all.
let before, after;
Deno.test.beforeAll(async () => {
  const served = async (db) => ({ ...db, service: await openPostgres({ ...db, warn: assert.fail }) });
  before = await served(await beforeCutover(cluster()));
  after = await served(await cluster().createInitializedDatabase());
});
Deno.test.afterAll(() => Promise.all([before, after].map(({ service }) => service.close())));

async function assertClosed(db, message: RegExp) {
  const readiness = await db.service.readiness();
  assert.equal(readiness.code, "unsafe_identity_catalog", readiness.message);
  assert.match(readiness.message, message);
}

async function assertRefused(db, work, message: RegExp) {
  const state = await catalogState(db.superuserDsn);
  await assert.rejects(work(db.migratorDsn), { code, message });
  assert.deepEqual(await catalogState(db.superuserDsn), state);
}

const assertReady = async (db) => assert.deepEqual(await db.service.readiness(), { ready: true });
const trigger = (rest, name = GUARD) => `CREATE OR REPLACE TRIGGER ${GUARD} ${rest} EXECUTE FUNCTION ${name}()`;
const planner = (change, name = READER) => [`ALTER FUNCTION ${name} ${change}`, /planner metadata of function/];

const DRIFT = {
  "a missing view": [`DROP VIEW ${VIEW}`, /view \w+ is missing/],
  "a missing wrapper": [`DROP FUNCTION ${AUDIT}`, /function loops_append\w+\(text, .*jsonb\) is missing/],
  "a missing guard": [`DROP FUNCTION ${GUARD} CASCADE`, /function .* is missing; trigger .* is missing/],
  "the view's owner": [`ALTER VIEW ${VIEW} OWNER TO owner`, /owner of view/],
  "a routine's owner": [`ALTER FUNCTION ${FIND} OWNER TO open_loops_migrator`, /owner of function/],
  "a grant on the view": [`GRANT DELETE ON ${VIEW} TO PUBLIC`, /the ACL of view/],
  "a lost grant on the view": [`REVOKE SELECT ON ${VIEW} FROM open_loops_runtime`, /the ACL of view/],
  "a grant on a column": [`GRANT UPDATE (checksum) ON ${VIEW} TO open_loops_authenticator`, /column ACL of view/],
  "a grant on a routine": [`GRANT EXECUTE ON FUNCTION ${FIND} TO PUBLIC`, /ACL of function/],
  "a lost grant on a routine": [`REVOKE ALL ON FUNCTION ${READER} FROM open_loops_owner`, /ACL of function/],
  "a grant that was passed on": [
    `GRANT EXECUTE ON FUNCTION ${FIND} TO open_loops_authenticator WITH GRANT OPTION;
     SET ROLE open_loops_authenticator; GRANT EXECUTE ON FUNCTION ${FIND} TO open_loops_runtime`,
    /ACL of function/,
  ],
  "the view's query": [`CREATE OR REPLACE VIEW ${VIEW} AS SELECT * FROM ${LEDGER} WHERE id > '0002'`, /definition/],
  "the view's options": [`ALTER VIEW ${VIEW} SET (security_invoker)`, /definition of view/],
  "a routine's body": [
    `CREATE OR REPLACE FUNCTION ${READER}() RETURNS text LANGUAGE sql STABLE PARALLEL SAFE AS $$ SELECT 'a' $$`,
    /definition of function/,
  ],
  "SECURITY DEFINER": [`ALTER FUNCTION ${GUARD} SECURITY DEFINER`, /security of function/],
  "a routine's search path": [`ALTER FUNCTION ${AUDIT} RESET search_path`, /security of function/],
  "volatility": planner("IMMUTABLE"),
  "parallel safety": planner("PARALLEL UNSAFE"),
  "cost": planner("COST 1"),
  "the row estimate": planner("ROWS 5", FIND),
  "strictness": planner("STRICT", AUDIT),
  "LEAKPROOF": planner("LEAKPROOF"),
  "a support function": planner("SUPPORT textlike_support"),
  "a disabled trigger": [`ALTER TABLE tenants DISABLE TRIGGER ${GUARD}`, /state of trigger/],
  "a trigger for replicas": [`ALTER TABLE tenants ENABLE REPLICA TRIGGER ${GUARD}`, /state of trigger/],
  "the trigger's condition": [trigger("BEFORE UPDATE ON tenants FOR EACH ROW WHEN (false)"), /definition of trigger/],
  "the trigger's columns": [trigger("BEFORE UPDATE OF slug ON tenants FOR EACH ROW"), /definition of trigger/],
};
for (const [drift, [sql, message]] of Object.entries(DRIFT)) {
  Deno.test(`drift fails readiness and is repaired once: ${drift}`, async () => {
    await query(after.superuserDsn, sql);
    await assertClosed(after, message);
    assert.equal((await repairIdentityCatalog(after.migratorDsn)).outcome, "repaired");
    await assertReady(after);
    const state = await catalogState(after.superuserDsn);
    assert.equal((await repairIdentityCatalog(after.migratorDsn)).outcome, "unchanged");
    assert.deepEqual(await catalogState(after.superuserDsn), state);
  });
}

const routine = (kind, signature, rest) => [`CREATE ${kind} ${signature} ${rest}`, `DROP ${kind} ${signature}`];
const SELECT_ONE = "RETURNS int LANGUAGE sql AS 'SELECT 1'";

const STRANGERS = {
  "an overload": routine("FUNCTION", `${READER}(int)`, SELECT_ONE),
  "a procedure": routine("PROCEDURE", `${AUDIT}()`, "LANGUAGE sql AS 'SELECT 1'"),
  "an aggregate": routine("AGGREGATE", `${FIND}(int)`, "(SFUNC = int4pl, STYPE = int)"),
  "a window function": routine("FUNCTION", `${GUARD}(int)`, "RETURNS bigint WINDOW LANGUAGE internal AS 'window_rank'"),
  "a trigger on another table": [
    trigger("BEFORE UPDATE ON loops FOR EACH ROW", `open_${GUARD}`),
    `DROP TRIGGER ${GUARD} ON loops`,
  ],
};
const EARLY = {
  "the view": [`CREATE VIEW ${VIEW} AS TABLE ${LEDGER}`, `DROP VIEW ${VIEW}`],
  "a table": [`CREATE TABLE ${VIEW} ()`, `DROP TABLE ${VIEW}`],
  "a type": [`CREATE DOMAIN ${VIEW} AS text`, `DROP DOMAIN ${VIEW}`],
  "the tenant reader": routine("FUNCTION", `${READER}()`, "RETURNS text LANGUAGE sql AS 'SELECT NULL'"),
  "the trigger": [
    trigger("BEFORE UPDATE ON tenants FOR EACH ROW", `open_${GUARD}`),
    `DROP TRIGGER ${GUARD} ON tenants`,
  ],
};
for (const [object, [create, drop]] of Object.entries({ ...STRANGERS, ...EARLY })) {
  Deno.test(`a taken name fails readiness before the cutover, and stops it: ${object}`, async () => {
    await query(before.superuserDsn, create);
    await assertClosed(before, /was not made by 0014/);
    await assertRefused(before, crossIdentity, /was not made by 0014/);
    await assertRefused(before, (dsn) => init(dsn, before), /was not made by 0014/);
    await query(before.superuserDsn, drop);
    await assertReady(before);
  });
}

const BEYOND_REPAIR = {
  ...Object.fromEntries(Object.entries(STRANGERS).map(([name, pair]) => [name, [...pair, /was not made by 0014/]])),
  "a procedure in a function's place": [
    `DROP FUNCTION ${READER}; CREATE PROCEDURE ${READER}() LANGUAGE sql AS 'SELECT 1'`,
    `DROP PROCEDURE ${READER}`,
    /procedure \w+\(\) was not made/,
  ],
  "a table in the view's place": [`DROP VIEW ${VIEW}; CREATE TABLE ${VIEW} ()`, `DROP TABLE ${VIEW}`, /was not made/],
  "another result type": [
    `DROP FUNCTION ${READER}; CREATE FUNCTION ${READER}() ${SELECT_ONE};
    ALTER FUNCTION ${READER} OWNER TO open_loops_owner`,
    `DROP FUNCTION ${READER}`,
    /definition of function|return type/,
  ],
  "a rule on the view": [
    `CREATE RULE extra AS ON DELETE TO ${VIEW} DO INSTEAD NOTHING`,
    `DROP RULE extra ON ${VIEW}`,
    /definition of view/,
  ],
  "the released guard disabled": [
    `ALTER TABLE tenants DISABLE TRIGGER open_${GUARD}`,
    `ALTER TABLE tenants ENABLE TRIGGER open_${GUARD}`,
    /state of trigger open_loops/,
  ],
};
for (const [fault, [create, undo, message]] of Object.entries(BEYOND_REPAIR)) {
  Deno.test(`the repair changes nothing, not even other drift, while there is: ${fault}`, async () => {
    await query(after.superuserDsn, `${create}; ALTER FUNCTION ${AUDIT}(${"text, ".repeat(7)}jsonb) COST 1`);
    await assertClosed(after, message);
    await assertRefused(after, repairIdentityCatalog, message);
    await query(after.superuserDsn, undo);
    assert.equal((await repairIdentityCatalog(after.migratorDsn)).outcome, "repaired");
    await assertReady(after);
  });
}

Deno.test("a view whose rows are not the ledger's fails readiness, though its definition is right", async () => {
  await query(
    after.superuserDsn,
    `ALTER TABLE ${LEDGER} ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
     CREATE POLICY some_rows ON ${LEDGER} USING (id > '0002');
     CREATE POLICY all_rows ON ${LEDGER} TO open_loops_runtime USING (true)`,
  );
  await assertClosed(after, /rows of view \w+ differ/);
  await assert.rejects(repairIdentityCatalog(after.superuserDsn), { code, message: /rows of view \w+ differ/ });
  await query(after.superuserDsn, `ALTER TABLE ${LEDGER} DISABLE ROW LEVEL SECURITY`);
  await assertReady(after);
});

Deno.test("an alias that a superuser took over needs a superuser to repair it", async () => {
  await query(after.superuserDsn, `ALTER FUNCTION ${READER} OWNER TO postgres`);
  await assert.rejects(openPostgres({ ...after, warn: assert.fail }), { code: "MIGRATION_MISMATCH", message: /owner/ });
  await assertRefused(after, repairIdentityCatalog, /must be owner/);
  assert.partialDeepStrictEqual(await repairIdentityCatalog(after.superuserDsn), { actor: "postgres" });
  await assertReady(after);
});
