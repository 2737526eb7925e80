import { LoopsError } from "../../core/errors.ts";
import type { RunnerGrant } from "../../core/ports.ts";
import type { TenantRole, TokenKind } from "../../core/tenancy/access.ts";
import { type KeyRequest, mintKey } from "../../core/tenancy/mint.ts";
import { type Connection, rowsOf } from "../store/postgres/pool.ts";
import { asOwner, auditChange } from "./session.ts";
import { findTenant } from "./tenants.ts";

/** What an administrator sees of a key. */
export interface KeySummary extends RunnerGrant {
  id: string;
  tenantId: string;
  tenant: string;
  principal: string;
  role: TenantRole;
  kind: TokenKind;
  scopes: string[];
  status: "active" | "expired" | "disabled" | "revoked";
  issuedAt: Date;
  expiresAt: Date | null;
}

function selectKeys(connection: Connection, where: string, ...params: string[]): Promise<KeySummary[]> {
  return rowsOf(connection, [
    `SELECT kid AS id, tenant_id AS "tenantId", slug AS tenant, principal_id AS principal, role, token_kind AS kind,
       scopes, labels, claim_scope AS "claimScope", issued_at AS "issuedAt", expires_at AS "expiresAt",
       CASE WHEN revoked_at IS NOT NULL THEN 'revoked' WHEN disabled_at IS NOT NULL THEN 'disabled'
         WHEN expires_at <= now() THEN 'expired' ELSE 'active' END AS status
     FROM api_keys JOIN tenants ON tenants.id = tenant_id WHERE ${where} ORDER BY slug, issued_at, kid`,
    params,
  ]);
}

/** Makes a key for a principal of a tenant. Only its hash is stored, so `key` can never be shown again. */
export async function createKey(
  migratorDsn: string,
  signingKey: string,
  request: KeyRequest & { tenant: string },
  now = Date.now(),
): Promise<KeySummary & { key: string }> {
  const key = await mintKey(request, signingKey, now);
  return await asOwner(migratorDsn, async (connection) => {
    const tenant = await findTenant(connection, request.tenant);
    const member = [tenant.id, request.principal, request.role];
    await rowsOf(
      connection,
      ["INSERT INTO principals (tenant_id, id) VALUES ($1, $2) ON CONFLICT DO NOTHING", member.slice(0, 2)],
      [
        "INSERT INTO tenant_memberships (tenant_id, principal_id, role) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
        member,
      ],
      [
        `INSERT INTO api_keys (tenant_id, principal_id, agent, role, app, kid, token_hash, token_kind, scopes, labels,
           claim_scope, issued_at, expires_at)
         VALUES ($1, $2, $2, $3, 'loops', $4, $5, $6, to_jsonb($7::text[]), $8, $9, $10, $11)`,
        [
          ...[...member, key.keyId, key.tokenHash, key.tokenKind, key.scopes, key.labels, key.claimScope],
          ...[key.issuedAt, key.expiresAt].map((ms) => ms === null ? null : new Date(ms)),
        ],
      ],
    );
    await auditChange(connection, tenant.id, "admin.key.create", key.keyId);
    return { ...(await selectKeys(connection, "kid = $1", key.keyId))[0]!, key: key.token };
  });
}

/** The keys of one tenant, or of all. */
export function listKeys(migratorDsn: string, tenant?: string): Promise<KeySummary[]> {
  return asOwner(migratorDsn, async (connection) => {
    if (tenant === undefined) return selectKeys(connection, "true");
    return selectKeys(connection, "tenant_id = $1", (await findTenant(connection, tenant)).id);
  });
}

/** Ends a key for good, from the next request on. */
export function revokeKey(migratorDsn: string, keyId: string): Promise<KeySummary> {
  return asOwner(migratorDsn, async (connection) => {
    const [key] = await selectKeys(connection, "kid = $1", keyId.trim().toLowerCase());
    // What was typed is left out, as it may be the key itself.
    if (!key) throw new LoopsError("KEY_NOT_FOUND", 'Cannot find a key with that id; see "loops admin key list"');
    if (key.status === "revoked") return key;
    await rowsOf(connection, ["UPDATE api_keys SET revoked_at = now() WHERE kid = $1", [key.id]]);
    await auditChange(connection, key.tenantId, "admin.key.revoke", key.id);
    return { ...key, status: "revoked" };
  });
}
