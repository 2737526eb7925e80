import { MAX_PAGE } from "../../core/fields.ts";
import type { AuditEvent } from "../../core/tenancy/audit.ts";
import type { Answer, Call } from "../command.ts";
import { localTime } from "../terminal/format.ts";
import { table } from "../terminal/layout.ts";
import { oneOf, option, wholeNumber } from "../values.ts";

const DEFAULT_LIMIT = 50;

/** `loops audit` */
export async function audit({ input, connect }: Call<{ decision?: string; limit?: string }>): Promise<Answer> {
  const limit = option(input, "limit", wholeNumber(1)) ?? DEFAULT_LIMIT;
  const decision = option(input, "decision", oneOf(["allow", "deny"] as const));
  const { app, embedded } = await connect();
  const events: AuditEvent[] = [];
  for (let more = true; more && events.length < limit;) {
    const page = await app.listAudit({ decision, limit: limit - events.length, before: events.at(-1)?.id });
    more = page.events.length === MAX_PAGE;
    events.push(...page.events);
  }
  const none = embedded ? "No events: only a server keeps an audit log." : "No events.";
  return {
    json: events,
    text: () =>
      events.length === 0 ? [none] : table(events, [
        { title: "WHEN", cell: ({ at }) => localTime(at) },
        { title: "WHO", cell: ({ principalId }) => principalId ?? "-", flexible: true },
        { title: "OPERATION", cell: ({ operation }) => operation },
        { title: "SUBJECT", cell: ({ subject }) => subject ?? "-", flexible: true },
        {
          title: "DECISION",
          cell: ({ decision, denyReason }) =>
            decision === "allow" ? "allowed" : { text: `denied: ${denyReason}`, style: "red" },
        },
      ]),
  };
}
