import * as z from "zod/mini";
import { invalid, quote } from "../../core/errors.ts";
import { TENANT_ROLES, TOKEN_KINDS } from "../../core/tenancy/access.ts";
import { validate } from "../../core/validate.ts";
import { LEGACY_BACKFILL_SCHEMA, LEGACY_TABLE_NAMES } from "../legacy/backfill.ts";
import { checkSlug } from "./tenants.ts";

const text = z.string().check(z.regex(/\S/, "must not be blank"));
const status = z.enum(["active", "suspended"]);

const bundleSchema = z.object({
  schema: z.enum(["loops.tenant-backfill/v1", LEGACY_BACKFILL_SCHEMA]),
  tenants: z.array(z.object({ id: text, slug: text, name: text, status })),
  principals: z.array(z.object({ id: text, kind: z.enum(["human", "service", "machine"]), displayName: text, status })),
  memberships: z.array(
    z.object({ tenantId: text, principalId: text, status, roles: z.array(z.enum(TENANT_ROLES)).check(z.minLength(1)) }),
  ),
  keyBindings: z.array(z.object({ kid: text, tenantId: text, principalId: text, tokenKind: z.enum(TOKEN_KINDS) })),
  rowAssignments: z.array(z.object({ table: text, rowId: text, tenantId: text })),
});

/** Who the tenants are, and which rows from before tenancy belong to each. */
export type BackfillBundle = z.output<typeof bundleSchema>;

function refuseRepeats(list: string, keys: string[][]): void {
  const seen = new Set<string>();
  keys.forEach((parts, index) => {
    if (seen.size < seen.add(JSON.stringify(parts)).size) return;
    throw invalid(`Invalid ${list}.${index}: ${parts.map(quote).join(" with ")} is listed twice`);
  });
}

/** Checks all that can be checked of a bundle without its database. */
export async function parseBackfillBundle(input: unknown): Promise<BackfillBundle> {
  const bundle = await validate(bundleSchema, input);
  for (const tenant of bundle.tenants) tenant.slug = checkSlug(tenant.slug);
  for (const row of bundle.rowAssignments) row.table = LEGACY_TABLE_NAMES.get(row.table) ?? row.table;
  refuseRepeats("tenants", bundle.tenants.map(({ id }) => [id]));
  refuseRepeats("tenants", bundle.tenants.map(({ slug }) => [slug]));
  refuseRepeats("principals", bundle.principals.map(({ id }) => [id]));
  refuseRepeats("memberships", bundle.memberships.map(({ tenantId, principalId }) => [tenantId, principalId]));
  refuseRepeats("keyBindings", bundle.keyBindings.map(({ kid }) => [kid]));
  refuseRepeats("rowAssignments", bundle.rowAssignments.map(({ table, rowId }) => [table, rowId]));
  return bundle;
}
