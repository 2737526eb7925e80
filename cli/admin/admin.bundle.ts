import { init as initialize } from "../../adapters/admin/init.ts";
import * as keys from "../../adapters/admin/keys.ts";
import { prepareForRestore } from "../../adapters/admin/migrate.ts";
import * as tenants from "../../adapters/admin/tenants.ts";
import { parseDuration } from "../../core/schedules/duration.ts";
import { TENANT_ROLES, TOKEN_KINDS } from "../../core/tenancy/access.ts";
import type { Standing } from "../../core/tenancy/keys.ts";
import { type Answer, type Call, flagName, type FlagValues } from "../command.ts";
import { counted, localTime, statusSpan } from "../terminal/format.ts";
import { table } from "../terminal/layout.ts";
import { report } from "../terminal/write.ts";
import { atMostOne, commaList, oneOf, option, usage } from "../values.ts";
import type { INIT_FLAGS, KEY_FLAGS } from "./commands.ts";

export { backfill, digest, migrate, repair } from "./schema.ts";

type AdminCall<Input = unknown> = Call<Input, "admin">;

function missing(key: string): never {
  throw usage(`Missing ${flagName(key)}, which this command needs`);
}

const expiry = ({ expiresAt }: keys.KeySummary) => expiresAt ? localTime(expiresAt.toISOString()) : "never";

/** `loops admin init` */
export async function init({ plan, input }: AdminCall<FlagValues<typeof INIT_FLAGS>>): Promise<Answer> {
  atMostOne(input, "rolesOnly", "resetLogins");
  if (atMostOne(input, "rolesOnly", "envFile") === "rolesOnly") {
    await prepareForRestore(plan.migratorDsn);
    return {
      json: { rolesOnly: true },
      text: () => ["The roles are set up, and the database is ready for pg_restore."],
    };
  }
  const { envFile = missing("envFile"), resetLogins } = input;
  const result = await initialize(plan.migratorDsn, { envFile, resetLogins, signingKey: plan.signingKey });
  return {
    json: { envFile, ...result },
    text: () => [
      `The database is ready; applied ${counted(result.applied.length, "migration")}.`,
      result.written.length > 0 ? `Wrote ${result.written.join(", ")} to ${envFile}.` : `Kept ${envFile} as it is.`,
    ],
  };
}

/** `loops admin tenant create` */
export async function createTenant({ plan, input }: AdminCall<{ slug: string }>): Promise<Answer> {
  const tenant = await tenants.createTenant(plan.migratorDsn, input.slug);
  return { json: tenant, text: () => [`Created tenant ${tenant.slug}.`] };
}

/** `loops admin tenant list` */
export async function listTenants({ plan }: AdminCall): Promise<Answer> {
  const all = await tenants.listTenants(plan.migratorDsn);
  return {
    json: all,
    text: () =>
      all.length === 0 ? ['No tenants; add one with "loops admin tenant create".'] : table(all, [
        { title: "SLUG", cell: ({ slug }) => slug },
        { title: "STATUS", cell: ({ status }) => statusSpan(status) },
        { title: "CREATED", cell: ({ createdAt }) => localTime(createdAt.toISOString()) },
        { title: "ID", cell: ({ id }) => id },
      ]),
  };
}

/** `loops admin tenant suspend` and `resume` */
export async function setTenantStatus({ plan, input }: AdminCall<{ slug: string }>, status: Standing): Promise<Answer> {
  const tenant = await tenants.setTenantStatus(plan.migratorDsn, input.slug, status);
  return { json: tenant, text: () => [`Tenant ${tenant.slug} is ${status}.`] };
}

/** `loops admin key create`. Only the key goes to stdout, so that a shell can capture it. */
export async function createKey({ plan, input, json }: AdminCall<FlagValues<typeof KEY_FLAGS>>): Promise<Answer> {
  const created = await keys.createKey(plan.migratorDsn, plan.signingKey!, {
    tenant: input.tenant ?? missing("tenant"),
    principal: input.principal ?? missing("principal"),
    role: option(input, "role", oneOf(TENANT_ROLES)) ?? missing("role"),
    scopes: commaList(input.scope)?.map((scope) => scope.trim().toLowerCase()),
    kind: option(input, "kind", oneOf(TOKEN_KINDS)),
    expiresInMs: option(input, "expiresIn", (text) => /^\s*never\s*$/i.test(text) ? null : parseDuration(text)),
    labels: commaList(input.label),
    claimScope: option(input, "claimScope", oneOf(["fleet", "bound"] as const)),
  });
  if (!json) report(`Created key ${created.id} (expires: ${expiry(created)}). It cannot be shown again.`);
  return { json: created, text: () => [created.key] };
}

/** `loops admin key list` */
export async function listKeys({ plan, input }: AdminCall<{ tenant?: string }>): Promise<Answer> {
  const all = await keys.listKeys(plan.migratorDsn, input.tenant);
  return {
    json: all,
    text: () =>
      all.length === 0 ? ['No keys; make one with "loops admin key create".'] : table(all, [
        { title: "ID", cell: ({ id }) => id },
        { title: "TENANT", cell: ({ tenant }) => tenant },
        { title: "PRINCIPAL", cell: ({ principal }) => principal, flexible: true },
        { title: "ROLE", cell: ({ role }) => role },
        { title: "STATUS", cell: ({ status }) => statusSpan(status) },
        { title: "EXPIRES", cell: expiry },
        { title: "SCOPES", cell: ({ scopes }) => scopes.join(","), flexible: true },
      ]),
  };
}

/** `loops admin key revoke` */
export async function revokeKey({ plan, input }: AdminCall<{ id: string }>): Promise<Answer> {
  const key = await keys.revokeKey(plan.migratorDsn, input.id);
  return { json: key, text: () => [`Key ${key.id} of ${key.principal} in ${key.tenant} is revoked.`] };
}
