import assert from "node:assert/strict";
import { assertRefused, requestFor, ROWS, SECRET, VALUES } from "../../tests/support/role-matrix.ts";
import { resolveRole } from "./resolve.ts";
import { describeRole } from "./status.ts";
import { OWN_VARIABLES } from "./variables.ts";

const resolve = (...args) => resolveRole(requestFor(...args));
const KINDS = Object.keys(ROWS);
const endpoint = { apiUrl: VALUES.HASNA_LOOPS_API_URL, apiKey: VALUES.HASNA_LOOPS_API_KEY };

const EXPECTED = {
  embedded_client: [{ dataDir: "/home/ada/.hasna/loops" }, "embedded sqlite client single_user single_machine"],
  embedded_daemon: [{ dataDir: "/home/ada/.hasna/loops" }, "embedded sqlite daemon single_user single_machine"],
  remote_client: [endpoint, "remote none client multi_tenant service"],
  runner: [{ ...endpoint, runnerId: VALUES.LOOPS_RUNNER_ID }, "remote none runner multi_tenant service"],
  server: [{
    runtimeDsn: VALUES.HASNA_LOOPS_DATABASE_URL,
    authDsn: VALUES.HASNA_LOOPS_AUTH_DATABASE_URL,
    signingKey: VALUES.HASNA_LOOPS_API_SIGNING_KEY,
  }, "remote postgresql server multi_tenant service"],
  admin: [
    { migratorDsn: VALUES.HASNA_LOOPS_MIGRATOR_DATABASE_URL, operation: "migrate" },
    "remote postgresql admin multi_tenant service",
  ],
};

for (const [kind, { needs, allows }] of Object.entries(ROWS)) {
  Deno.test(`${kind}: complete configuration gives the plan and its status`, () => {
    const [fields, axes] = EXPECTED[kind];
    const plan = resolve(kind, {}, { transport: "mcp" });
    assert.deepEqual(plan, { kind, transport: "mcp", ...fields });
    const [authority, persistence, processRole, authTenant, topology] = axes.split(" ");
    const status = { authority, transport: "mcp", persistence, processRole, authTenant, topology };
    assert.deepEqual(describeRole(plan), { ...status, readiness: "unproven" });
  });

  Deno.test(`${kind}: every combination of variables is accepted, or refused by name`, () => {
    const names = Object.keys(VALUES);
    for (let bits = 0; bits < 2 ** names.length; bits++) {
      const set = names.filter((_, index) => bits >> index & 1);
      const env = Object.fromEntries(names.map((name) => [name, set.includes(name) ? VALUES[name] : undefined]));
      const faults = names.filter((name) => set.includes(name) !== needs.includes(name) && !allows.includes(name));
      if (faults.length === 0) assert.equal(resolve(kind, env).kind, kind);
      else assertRefused(() => resolve(kind, env), ...faults);
    }
  });

  Deno.test(`${kind}: blank is unset, padding is dropped and other programs' variables do not conflict`, () => {
    const padded = Object.keys(VALUES).map((name) => [name, needs.includes(name) ? ` ${VALUES[name]}\r` : " \r"]);
    assert.deepEqual(resolve(kind, { ...Object.fromEntries(padded), LOOPS_AUTHORITY: "" }), resolve(kind));
    for (const name of needs) assertRefused(() => resolve(kind, { [name]: " " }), name);
    assert.equal(resolve(kind, { HASNA_MACHINE_ID: "m", DATABASE_URL: "postgres://a@b/c" }).kind, kind);
  });
}

Deno.test("a client with no named authority is remote only with a URL or key, and then needs both", () => {
  const client = (...names) => () =>
    resolve("embedded_client", Object.fromEntries(names.map((name) => [name, VALUES[name]])), { authority: undefined });
  assert.equal(client()().kind, "embedded_client");
  assert.equal(client("HASNA_LOOPS_API_URL", "HASNA_LOOPS_API_KEY")().kind, "remote_client");
  assertRefused(client("HASNA_LOOPS_API_URL"), "selected by HASNA_LOOPS_API_URL", "set HASNA_LOOPS_API_KEY");
  assertRefused(client("HASNA_LOOPS_API_KEY"), "selected by HASNA_LOOPS_API_KEY", "set HASNA_LOOPS_API_URL");
  assertRefused(client("HASNA_LOOPS_API_URL", "HASNA_LOOPS_API_KEY", "LOOPS_DATA_DIR"), "remove LOOPS_DATA_DIR");
  assertRefused(client("HASNA_LOOPS_DATABASE_URL"), "remove HASNA_LOOPS_DATABASE_URL");
});

Deno.test("the authority flag and LOOPS_AUTHORITY fit the same rows", () => {
  const fits = { embedded: ["embedded_client", "embedded_daemon"], remote: ["remote_client", "runner"] };
  for (const kind of KINDS) {
    for (const authority of ["embedded", "remote"]) {
      const byFlag = () => resolve(kind, {}, { authority });
      const byVariable = () => resolve(kind, { LOOPS_AUTHORITY: authority.toUpperCase() }, { authority: undefined });
      if (fits[authority].includes(kind)) {
        assert.deepEqual([byFlag().kind, byVariable().kind], [kind, kind]);
      } else {
        assertRefused(byFlag, `--${authority}`);
        assertRefused(byVariable, `LOOPS_AUTHORITY=${authority}`);
      }
    }
    assertRefused(() => resolve(kind, { LOOPS_AUTHORITY: SECRET }), "LOOPS_AUTHORITY", "embedded or remote");
  }
});

Deno.test("a runner's job inherits no credential and cannot open SQLite", () => {
  const inherited = Object.entries(requestFor("runner").env).filter(([name]) => !OWN_VARIABLES.includes(name));
  const env = { ...Object.fromEntries(inherited), LOOPS_AUTHORITY: "remote" };
  const nested = (fields) => () => resolveRole({ role: "client", transport: "cli", env, ...fields });
  assertRefused(nested({}), "LOOPS_AUTHORITY=remote", "set HASNA_LOOPS_API_URL and HASNA_LOOPS_API_KEY");
  assertRefused(nested({ authority: "embedded" }), "--embedded", "contradicts LOOPS_AUTHORITY=remote");
  assertRefused(nested({ role: "daemon" }), "LOOPS_AUTHORITY=remote");
  assert.equal(nested({ options: endpoint })().kind, "remote_client");
  assert.deepEqual(Object.keys(VALUES).filter((name) => !OWN_VARIABLES.includes(name)), ["LOOPS_DATA_DIR"]);
});

Deno.test("options win over variables, and are refused under their own names", () => {
  const options = { apiUrl: "http://127.0.0.1:8787/v1/", apiKey: "k", runnerId: "r" };
  assert.deepEqual(resolve("runner", { LOOPS_RUNNER_ID: "other" }, { options }), {
    kind: "runner",
    transport: "cli",
    ...options,
    apiUrl: "http://127.0.0.1:8787/v1",
  });
  assert.equal(resolve("embedded_client", { LOOPS_DATA_DIR: "/a" }, { options: { dataDir: "/b" } }).dataDir, "/b");
  assertRefused(() => resolve("embedded_daemon", {}, { options: { runnerId: SECRET } }), "--runner-id");
  const sdk = { transport: "sdk", options: { dataDir: SECRET } };
  assertRefused(() => resolve("remote_client", {}, sdk), "the remote constructor", "the dataDir option");
});

Deno.test("the data directory needs HOME only where it starts from there", () => {
  assert.equal(resolve("embedded_daemon", { HOME: undefined, LOOPS_DATA_DIR: "/data" }).dataDir, "/data");
  assert.equal(resolve("embedded_daemon", { HOME: "/home/ada/", LOOPS_DATA_DIR: "~/x" }).dataDir, "/home/ada/x");
  assertRefused(() => resolve("embedded_daemon", { HOME: "" }), "HOME", "LOOPS_DATA_DIR");
  assertRefused(() => resolve("embedded_client", { HOME: undefined, LOOPS_DATA_DIR: "~/x" }), "HOME");
  assert.equal(resolve("remote_client", { HOME: undefined }).kind, "remote_client");
});

Deno.test("a malformed value is refused by every row that takes it, without being repeated", () => {
  const dsns = [SECRET, `mysql://u:${SECRET}@h/d`, ...["/x", "#x", "%zz"].map((s) => `postgres://u:${SECRET}${s}@h/d`)];
  const malformed = {
    HASNA_LOOPS_API_URL: [
      `${SECRET}.example:8787`,
      `ftp://${SECRET}.example`,
      `https://[${SECRET}`,
      `https://ada:${SECRET}@loops.example`,
      `https://${SECRET}@loops.example`,
      `https://loops.example/?key=${SECRET}`,
      `https://loops.example/#${SECRET}`,
    ],
    HASNA_LOOPS_API_KEY: [`${SECRET}\nX-Other: 1`, `Bearer ${SECRET}`, `${SECRET}…`],
    LOOPS_RUNNER_ID: [`${SECRET}\x1b[2J`, SECRET.repeat(30)],
    HASNA_LOOPS_DATABASE_URL: dsns,
    HASNA_LOOPS_AUTH_DATABASE_URL: dsns,
    HASNA_LOOPS_MIGRATOR_DATABASE_URL: dsns,
    HASNA_LOOPS_API_SIGNING_KEY: [SECRET.padEnd(15, "x")],
  };
  for (const kind of KINDS) {
    for (const name of ROWS[kind].needs) {
      for (const value of malformed[name]) assertRefused(() => resolve(kind, { [name]: value }), `Cannot use ${name}`);
    }
  }
  assertRefused(() => resolve("admin", { HASNA_LOOPS_API_SIGNING_KEY: SECRET }), "16 bytes");
  assert.equal(resolve("server", { HASNA_LOOPS_API_SIGNING_KEY: "é".repeat(8) }).signingKey, "é".repeat(8));
});

Deno.test("the server's two logins must differ, however they are spelled", () => {
  for (
    const dsn of [
      VALUES.HASNA_LOOPS_DATABASE_URL,
      `postgresql://%72untime:${SECRET}@pooler.example:6432/loops`,
      `postgres://db.example/loops?user=runtime&password=${SECRET}`,
    ]
  ) assertRefused(() => resolve("server", { HASNA_LOOPS_AUTH_DATABASE_URL: dsn }), "different users");
});

Deno.test("only the admin role has operations, and only those listed", () => {
  const admin = (operation, env) => () => resolve("admin", env, { options: { operation } });
  for (const operation of ["init", "migrate", "tenant", "tenant-backfill", "identity-catalog-repair", "transfer"]) {
    assert.equal(admin(operation)().operation, operation);
  }
  const signingKey = VALUES.HASNA_LOOPS_API_SIGNING_KEY;
  assert.equal(admin("key", { HASNA_LOOPS_API_SIGNING_KEY: signingKey })().signingKey, signingKey);
  assertRefused(admin("key"), "set HASNA_LOOPS_API_SIGNING_KEY");
  for (const operation of [undefined, "", SECRET]) assertRefused(admin(operation), "init, migrate");
  for (const kind of KINDS.filter((kind) => kind !== "admin")) {
    assertRefused(() => resolve(kind, {}, { options: { operation: "migrate" } }), "admin operation");
  }
});

Deno.test("an unlisted role is refused", () => {
  assertRefused(() => resolve("embedded_client", {}, { role: SECRET }), "the role must be");
});
