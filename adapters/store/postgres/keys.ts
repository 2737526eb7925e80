import { inBatches, sharedReads } from "../../../core/batching.ts";
import { newId } from "../../../core/ids.ts";
import type { AccessDecision, KeyDirectory, KeyRecord } from "../../../core/tenancy/keys.ts";
import { assume, type Pool, rowsOf, send, type Step } from "./pool.ts";

const FIND = `
  SELECT tenant_id AS "tenantId", principal_id AS "principalId", scopes, roles, token_kind AS "tokenKind",
    (extract(epoch FROM issued_at) * 1000)::bigint AS "issuedAt",
    (extract(epoch FROM expires_at) * 1000)::bigint AS "expiresAt",
    revoked_at IS NOT NULL AS revoked, disabled_at IS NOT NULL AS disabled, labels, claim_scope AS "claimScope",
    tenant_status AS "tenantStatus", principal_status AS "principalStatus", membership_status AS "membershipStatus"
  FROM open_loops_authenticate_key($1, $2)`;

const RECORD = "SELECT open_loops_append_auth_audit($1, $2, $3, $4, $5, $6, $7, $8::text::jsonb)";
const RECORD_DELIVERY = "SELECT open_loops_append_webhook_audit($1, $2, $3, $4, $5)";

const LAZY_COMMIT: Step = ["SELECT set_config('synchronous_commit', 'off', true)"];

function stepOf({ at, key, tenantId, operation, requestId, subject, denyReason }: AccessDecision): Step {
  if (tenantId) return [RECORD_DELIVERY, [newId(at), tenantId, requestId, denyReason ?? null, subject ?? null]];
  const params = [
    newId(at),
    key?.keyId,
    key?.tokenHash,
    requestId,
    operation,
    denyReason ? "deny" : "allow",
    denyReason,
  ];
  return [RECORD, [...params.map((param) => param ?? null), JSON.stringify({ subject })]];
}

/** The keys, through the only functions that the authenticator role may call. Requests of one key share round trips. */
export function keyDirectory(pool: Pool): KeyDirectory {
  const role = assume("authenticator");
  const read = sharedReads<KeyRecord | undefined>();
  const recordAllowed = inBatches(async (steps: Step[]) => {
    // The change that follows flushes the log past its record, so it cannot outlive the record in a crash.
    await send(pool, [role, LAZY_COMMIT, ...steps]);
    return steps.map(() => undefined);
  });
  return {
    find: ({ keyId, tokenHash }) =>
      read(`${tokenHash} ${keyId}`, async () => (await rowsOf<KeyRecord>(pool, role, [FIND, [keyId, tokenHash]]))[0]),
    async record(decision) {
      const { key, tenantId, denyReason } = decision;
      await (denyReason
        ? send(pool, [role, stepOf(decision)])
        : recordAllowed(tenantId ?? key?.keyId, stepOf(decision)));
    },
  };
}
