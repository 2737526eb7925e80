import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import * as z from "zod";
import { LEGACY_BINS } from "../../adapters/legacy/bins.ts";
import { VERSION } from "../../cli/version.ts";
import { resolveRole } from "../../core/roles/resolve.ts";
import { describeRole } from "../../core/roles/status.ts";
import contract from "../../hasna.contract.json" with { type: "json" };
import manifest from "../../package.json" with { type: "json" };
import { ROOT } from "../../packaging/sources.ts";
import { requestFor, ROWS } from "../support/role-matrix.ts";

const path = z.string().refine((name) => existsSync(ROOT + name), "no such path");
const authority = z.enum(["embedded", "remote"]);
const store = z.enum(["sqlite", "postgresql"]);
const authTenant = z.enum(["single_user", "multi_tenant"]);
const topology = z.enum(["single_machine", "service"]);
const readiness = z.strictObject({
  status: z.enum(["unproven", "tested", "rehearsal-proven", "production-ready"]),
  evidence: z.array(path),
}).refine(({ status, evidence }) => status === "unproven" || evidence.length > 0, "a claim needs evidence");

const schema = z.strictObject({
  schemaVersion: z.literal(1),
  name: z.literal("loops"),
  package: z.literal(manifest.name),
  executable: z.literal("loops"),
  openapi: path,
  capabilities: z.array(z.string()).nonempty(),
  authorities: z.array(authority).length(2),
  transports: z.array(z.enum(["in_process", "cli", "http", "mcp", "sdk"])).nonempty(),
  persistence: z.record(store, z.strictObject({ authority, migrations: path })),
  authTenant: z.record(authTenant, z.string()),
  topologies: z.array(topology).nonempty(),
  roles: z.record(
    z.enum(Object.keys(ROWS)),
    z.strictObject({
      command: z.string(),
      processRole: z.enum(["client", "daemon", "runner", "server", "admin"]),
      authority,
      persistence: store.or(z.literal("none")),
      authTenant,
      topology,
    }),
  ),
  readiness: z.record(z.string(), readiness),
});

Deno.test("the contract file fits its schema, which has no place for a mode or a claim without evidence", () => {
  schema.parse(contract);
  assert.doesNotMatch(JSON.stringify(contract), /"(\w*modes?|local|self_hosted|cloud)"/i);
  const unfounded = { remote: { status: "production-ready", evidence: [] } };
  for (const change of [{ modes: ["local"] }, { authorities: ["cloud"] }, { readiness: unfounded }, { roles: {} }]) {
    assert.ok(!schema.safeParse({ ...contract, ...change }).success, JSON.stringify(change));
  }
});

Deno.test("each role that it declares is the one that the resolver gives", () => {
  for (const [kind, { command: _, ...axes }] of Object.entries(contract.roles)) {
    assert.partialDeepStrictEqual(describeRole(resolveRole(requestFor(kind))), axes);
  }
});

Deno.test("every way to install has the same version, Deno and legacy names", () => {
  const read = (name) => Deno.readTextFileSync(ROOT + name);
  const names = Object.keys(LEGACY_BINS);
  assert.equal(manifest.version, VERSION);
  assert.deepEqual(Object.keys(manifest.bin), ["loops", ...names]);
  for (const file of ["install.sh", "Dockerfile"]) assert.ok(read(file).includes(`${names.join(" ")}; do`), file);
  const pinned = /deno@([\d.]+)/.exec(read(".ci/run"))[1];
  assert.deepEqual([...new Set(Object.values(manifest.optionalDependencies))], [pinned]);
  for (const file of ["packaging/prepare.sh", "Dockerfile", ".github/workflows/release.yml"]) {
    assert.equal(/(?:deno@|DENO_VERSION: )([\d.]+)/.exec(read(file))[1], pinned, file);
  }
});
