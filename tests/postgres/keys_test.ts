import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { createKey, revokeKey } from "../../adapters/admin/keys.ts";
import { setTenantStatus } from "../../adapters/admin/tenants.ts";
import { DAY_MS } from "../../core/schedules/duration.ts";
import { ACCESS_POLICIES, TENANT_ROLES } from "../../core/tenancy/access.ts";
import { authorize } from "../../core/tenancy/authorize.ts";
import { DENIAL_BURST } from "../../core/tenancy/denials.ts";
import { query } from "../support/postgres.ts";
import { as, serve, sharedCluster } from "./support.ts";

const cluster = sharedCluster();

async function gated(options?) {
  const db = await serve(cluster(), options);
  const tenantId = await db.createTenant("a");
  const admit = (token, access = "read", { now = Date.now(), ...rest } = {}) =>
    authorize({ keys: db.service.keys, signingKey: db.signingKey, now }, {
      token,
      access,
      operation: access,
      requestId: "r",
      ...rest,
    });
  return {
    ...db,
    tenantId,
    admit,
    verdict: (...call) => admit(...call).then(() => "ok", ({ code }) => code),
    key: (fields?) =>
      createKey(db.migratorDsn, db.signingKey, { tenant: "a", principal: "p", role: "admin", ...fields }),
    events: (filter?, id = tenantId) => db.service.auditFor(as(id)).list({ limit: 100, offset: 0, ...filter }),
  };
}

Deno.test("each role's default key has that role's access and no more", async () => {
  await using db = await gated();
  const allowed = {};
  const keys = await Promise.all(TENANT_ROLES.map((role) => db.key({ role })));
  for (const { role, key } of keys) {
    allowed[role] = [];
    for (const access in ACCESS_POLICIES) if (await db.verdict(key, access) === "ok") allowed[role].push(access);
  }
  assert.deepEqual(allowed, {
    admin: ["read", "write", "operate", "delete", "import", "maintain", "admin"],
    operator: ["read", "write", "operate", "delete", "import"],
    member: ["read", "write"],
    readonly: ["read"],
    service: ["read", "write", "operate", "delete", "import", "maintain"],
    worker: ["runner"],
  });
  const runner = await db.key({ role: "worker", principal: "r1", labels: ["GPU"], claimScope: "bound" });
  assert.deepEqual(await db.admit(runner.key, "runner"), {
    tenantId: db.tenantId,
    keyId: runner.id,
    actor: { id: "r1", runner: { labels: ["gpu"], claimScope: "bound" } },
  });
  const service = await db.key({ role: "service", scopes: ["*"], expiresInMs: null });
  const admission = await db.admit(service.key, "runner", { now: Date.now() + 9999 * DAY_MS });
  assert.deepEqual(admission.actor.runner, { labels: [], claimScope: "fleet" });
});

Deno.test("a key is checked in order, and each fault has its code", async () => {
  await using db = await gated();
  const { key } = await db.key({ role: "member", scopes: ["*:read"] });
  const claims = JSON.parse(Buffer.from(key.slice("hasna_loops_".length).split(".")[0], "base64url"));
  const signed = (changes, secret = db.signingKey) => {
    const text = `hasna_loops_${Buffer.from(JSON.stringify({ ...claims, ...changes })).toString("base64url")}`;
    return `${text}.${createHmac("sha256", secret).update(text).digest("base64url")}`;
  };
  assert.equal(signed({}), key);
  const cases = [
    [undefined, "MISSING_TOKEN"],
    ...["x", "hasna_loops_bnVsbA.x", signed({ scopes: "*" }), key + "A".repeat(5000)].map((t) => [t, "MALFORMED"]),
    [signed({ v: 2, app: "x" }), "UNSUPPORTED_VERSION"],
    [signed({ app: "x" }, "other"), "APP_MISMATCH"],
    [signed({ exp: 1 }, "other"), "BAD_SIGNATURE"],
    [`${key}A`, "BAD_SIGNATURE"],
    [signed({ iat: claims.iat + 3600 }), "NOT_YET_VALID"],
    [signed({ exp: 1 }), "EXPIRED"],
    [signed({ scopes: ["*"] }), "UNBOUND_KEY"],
  ];
  for (const [token, code] of cases) assert.equal(await db.verdict(token), code, token);
  assert.equal(await db.verdict(key), "ok");
  assert.equal(await db.verdict(key, "read", { now: Date.now() + 91 * DAY_MS }), "EXPIRED");
  assert.equal(await db.verdict(key, "admin"), "INSUFFICIENT_ROLE");
  assert.equal(await db.verdict(key, "delete"), "INSUFFICIENT_SCOPE");
  assert.equal(await db.verdict(key, "runner"), "WRONG_TOKEN_KIND");
  const changes = {
    MEMBERSHIP_SUSPENDED: "UPDATE tenant_memberships SET status = 'suspended'",
    PRINCIPAL_SUSPENDED: "UPDATE principals SET status = 'suspended'",
    TENANT_SUSPENDED: "UPDATE tenants SET status = 'suspended'",
    DISABLED: "UPDATE api_keys SET disabled_at = now()",
    REVOKED: "UPDATE api_keys SET revoked_at = now()",
    KEY_RECORD_MISMATCH: `UPDATE api_keys SET scopes = '["*"]'`,
  };
  for (const [code, sql] of Object.entries(changes)) {
    await query(db.superuserDsn, sql);
    assert.equal(await db.verdict(key, "runner"), code);
  }
});

Deno.test("changes and denials are audited for their own tenant, and act at once", async () => {
  await using db = await gated();
  const otherId = await db.createTenant("b");
  const { key, id } = await db.key();
  await db.admit(key, "read");
  await db.admit(key, "write", { subject: `job\0\ud800${"x".repeat(9999)}` });
  await setTenantStatus(db.migratorDsn, "a", "suspended");
  await db.verdict(key);
  await setTenantStatus(db.migratorDsn, "A", "active");
  await db.admit(key);
  await revokeKey(db.migratorDsn, id);
  await db.verdict(key);
  await db.verdict("anonymous");

  const events = await db.events();
  assert.deepEqual(events.map((event) => event.denyReason ?? event.operation).reverse(), [
    "admin.tenant.create",
    "admin.key.create",
    "write",
    "admin.tenant.suspend",
    "tenant_suspended",
    "admin.tenant.resume",
    "admin.key.revoke",
    "revoked",
  ]);
  const { id: _id, at: _at, ...write } = events.find(({ operation }) => operation === "write");
  const subject = `job\uFFFD\uFFFD${"x".repeat(195)}`;
  assert.deepEqual(write, {
    operation: "write",
    decision: "allow",
    principalId: "p",
    keyId: id,
    requestId: "r",
    subject,
  });
  assert.deepEqual(await db.events({ decision: "deny", before: events[0].id }), [events[3]]);
  assert.deepEqual((await db.events({}, otherId)).map(({ subject }) => subject), ["b"]);
  assert.deepEqual(await query(db.superuserDsn, "SELECT deny_reason FROM preauth_audit_events"), [{
    deny_reason: "malformed",
  }]);
  assert.ok(!JSON.stringify(await query(db.superuserDsn, "TABLE api_keys")).includes(key.split(".")[1]));
});

Deno.test("a change that cannot be audited is refused, and a read goes on", async () => {
  await using db = await gated();
  const { key } = await db.key();
  await query(db.superuserDsn, "ALTER TABLE audit_events ADD CHECK (false) NOT VALID");
  assert.equal(await db.verdict(key, "write"), "AUDIT_UNAVAILABLE");
  assert.equal(await db.verdict(key, "read"), "ok");
});

Deno.test("a flood of denials is cut off, overwrites itself, and hides no key's denials", async () => {
  const warnings = [];
  await using db = await gated({ warn: (message) => warnings.push(message) });
  const { key } = await db.key();
  const now = Date.now();
  const count = async () => (await query(db.superuserDsn, "SELECT count(*) FROM preauth_audit_events"))[0].count;
  const flood = (length, at) => Promise.all(Array.from({ length }, () => db.verdict("x", "read", { now: at })));
  assert.deepEqual(new Set(await flood(DENIAL_BURST + 50, now)), new Set(["MALFORMED"]));
  await flood(5, now + 2000);
  assert.deepEqual([await count(), warnings.length], [DENIAL_BURST + 2, 1]);
  await db.verdict(key, "runner", { now: now + 2000 });
  assert.equal((await db.events({ decision: "deny" })).length, 1);
  await query(db.superuserDsn, "ALTER TABLE preauth_audit_events ALTER slot RESTART 10000");
  await flood(10, now + 60_000);
  assert.equal(await count(), DENIAL_BURST + 3);
});
