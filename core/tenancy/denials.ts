import type { KeyDirectory } from "./keys.ts";

/** How many denials in a row are recorded for one key, or for all callers without a valid one. */
export const DENIAL_BURST = 1000;
const MS_PER_DENIAL = 1000;

/** Records a burst of denials and then one a second, so that a flood cannot fill the disk. */
export function limitDenials(keys: KeyDirectory, warn: (message: string) => void): KeyDirectory {
  // Only signed keys and tenants have an entry of their own, which bounds the map.
  const allowances = new Map<string, { left: number; at: number; warned: boolean }>();
  return {
    find: (key) => keys.find(key),
    async record(decision) {
      if (decision.denyReason !== undefined) {
        const { key, tenantId } = decision;
        const who = key
          ? `key ${key.keyId}`
          : tenantId
          ? `webhooks of tenant ${tenantId}`
          : "callers without a valid key";
        const allowance = allowances.get(who) ?? { left: DENIAL_BURST, at: decision.at, warned: false };
        allowances.set(who, allowance);
        const earned = Math.max(0, decision.at - allowance.at) / MS_PER_DENIAL;
        allowance.left = Math.min(DENIAL_BURST, allowance.left + earned);
        allowance.at = decision.at;
        if (allowance.left === DENIAL_BURST) allowance.warned = false;
        if (allowance.left < 1) {
          if (!allowance.warned) warn(`Too many denied requests from ${who}: auditing one a second`);
          allowance.warned = true;
          return;
        }
        allowance.left--;
      }
      await keys.record(decision);
    },
  };
}
