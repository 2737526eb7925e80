import { invalid, LoopsError, quote } from "../../core/errors.ts";
import { newId } from "../../core/ids.ts";
import type { Standing } from "../../core/tenancy/keys.ts";
import { type Connection, rowsOf } from "../store/postgres/pool.ts";
import { notifyStep } from "../store/postgres/wakeups.ts";
import { asOwner, auditChange } from "./session.ts";

/** One owner of loops, runs and keys. */
export interface Tenant {
  id: string;
  slug: string;
  status: Standing;
  createdAt: Date;
}

const FIELDS = `id, slug, status, created_at AS "createdAt"`;

const normalSlug = (slug: string) => slug.trim().toLowerCase();

/** A new tenant's slug as it is stored. */
export function checkSlug(given: string): string {
  if (/^[a-z0-9][a-z0-9_-]{0,62}$/.test(normalSlug(given))) return normalSlug(given);
  throw invalid(
    `Cannot use the slug ${quote(given)}: it must be 1-63 letters, digits, "_" or "-", from a letter or digit on`,
  );
}

/** The tenant with a slug, in any letter case. */
export async function findTenant(connection: Connection, slug: string): Promise<Tenant> {
  const [tenant] = await rowsOf<Tenant>(connection, [`SELECT ${FIELDS} FROM tenants WHERE slug = $1`, [
    normalSlug(slug),
  ]]);
  if (tenant) return tenant;
  throw new LoopsError("TENANT_NOT_FOUND", `Cannot find tenant ${quote(slug)}; see "loops admin tenant list"`);
}

/** Adds an active tenant. */
export function createTenant(migratorDsn: string, given: string): Promise<Tenant> {
  return asOwner(migratorDsn, async (connection) => {
    const slug = checkSlug(given);
    const [tenant] = await rowsOf<Tenant>(connection, [
      `INSERT INTO tenants (id, slug) VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING ${FIELDS}`,
      [newId(Date.now()), slug],
    ]);
    if (!tenant) throw new LoopsError("TENANT_EXISTS", `Cannot create tenant ${quote(slug)}: it already exists`);
    await auditChange(connection, tenant.id, "admin.tenant.create", slug);
    return tenant;
  });
}

/** Every tenant, by slug. */
export function listTenants(migratorDsn: string): Promise<Tenant[]> {
  return asOwner(migratorDsn, (connection) => rowsOf(connection, [`SELECT ${FIELDS} FROM tenants ORDER BY slug`]));
}

/** Suspends or resumes a tenant. While suspended, its keys are refused and none of its loops is scheduled. */
export function setTenantStatus(migratorDsn: string, slug: string, status: Standing): Promise<Tenant> {
  return asOwner(migratorDsn, async (connection) => {
    const tenant = await findTenant(connection, slug);
    if (tenant.status === status) return tenant;
    await rowsOf(
      connection,
      ["UPDATE tenants SET status = $2 WHERE id = $1", [tenant.id, status]],
      notifyStep(tenant.id, ["loops"]),
    );
    await auditChange(connection, tenant.id, `admin.tenant.${status === "active" ? "resume" : "suspend"}`, tenant.slug);
    return { ...tenant, status };
  });
}
