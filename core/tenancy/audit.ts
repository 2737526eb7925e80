import * as z from "zod/mini";
import { capability } from "../capability.ts";
import { paging, text } from "../fields.ts";

const auditEventSchema = () =>
  z.object({
    id: z.string(),
    at: z.string(),
    operation: z.string(),
    decision: z.enum(["allow", "deny"]),
    ...z.partial(z.object({
      denyReason: z.string(),
      principalId: z.string(),
      keyId: z.string(),
      requestId: z.string(),
      /** What the operation was aimed at, such as a loop's name. */
      subject: z.string(),
    })).shape,
  });

export type AuditEvent = z.output<ReturnType<typeof auditEventSchema>>;

/** One tenant's record of denials and changes. */
export interface AuditLog {
  /** Newest first. */
  list(query: { decision?: "allow" | "deny"; before?: string; limit: number; offset: number }): Promise<AuditEvent[]>;
  /** Records a delivery that has a signature in place of a key. */
  recordDelivery(delivery: { at: number; route: string; denyReason?: string; isTenants: boolean }): Promise<void>;
}

export const listAudit = capability({
  summary: "List the tenant's denied requests and changes, newest first; an embedded store has no keys and keeps none",
  access: "admin",
  route: "GET /v1/audit",
  input: () =>
    z.strictObject({
      decision: z.optional(z.enum(["allow", "deny"])),
      before: z.optional(text(64, 1)),
      ...paging(100),
    }),
  output: () => z.object({ events: z.array(auditEventSchema()) }),
  handler: async ({ audit }, query) => ({ events: await audit?.list(query) ?? [] }),
});
