import * as z from "zod/mini";
import { capability } from "../capability.ts";
import { decide } from "../decide.ts";
import { invalid } from "../errors.ts";
import { compact } from "../fields.ts";
import type { Context } from "../ports.ts";
import { nextVersion, put } from "../records.ts";
import { type AlertSettings, newSecret, readAlertSettings } from "./alert.ts";
import { checkDestinations } from "./destinations.ts";
import { hiddenTarget, notifySchema, remindSchema, targetOf } from "./target.ts";

const defaultsAnswer = () => z.object({ defaults: z.object({ notify: z.array(z.string()), remindEveryMs: z.int() }) });

function defaultsView({ notify, remindEveryMs }: AlertSettings) {
  return { defaults: { notify: notify.map(hiddenTarget), remindEveryMs } };
}

/** Refuses targets that cannot be a tenant's default. */
export function checkDefaultTargets(context: Context, targets: readonly string[] = []): void {
  if (targets.some((target) => targetOf(target).kind === "ping")) {
    throw invalid("Cannot make a ping the default: one loop's success would hide another's silence");
  }
  checkDestinations(context, targets);
}

export const getAlertDefaults = capability({
  summary: "Show whom loops without targets of their own alert, and how often they remind",
  access: "read",
  route: "GET /v1/alerts/defaults",
  input: () => z.strictObject({}),
  output: defaultsAnswer,
  handler: async ({ store }) => defaultsView(await readAlertSettings(store)),
});

export const setAlertDefaults = capability({
  summary: "Set whom loops without targets of their own alert, or how often they remind; an absent field is kept",
  access: "operate",
  route: "PATCH /v1/alerts/defaults",
  input: () => z.partial(z.strictObject({ notify: notifySchema(), remindEveryMs: remindSchema() })),
  output: defaultsAnswer,
  handler(context, input) {
    checkDefaultTargets(context, input.notify);
    return decide(context, async (store) => {
      const settings = { ...nextVersion(await readAlertSettings(store)), ...compact(input) };
      return { changes: [put("alertSettings", settings)], answer: defaultsView(settings) };
    });
  },
});

export const revealAlertSecret = capability({
  summary: 'Give the secret that signs the tenant\'s webhooks; "rotate" replaces it first',
  access: "operate",
  route: "POST /v1/alerts/secret",
  input: () => z.strictObject({ rotate: z._default(z.boolean(), false) }),
  output: () => z.object({ secret: z.string() }),
  handler: (context, { rotate }) =>
    decide(context, async (store) => {
      const settings = await readAlertSettings(store);
      if (settings.secret && !rotate) return { changes: [], answer: { secret: settings.secret } };
      const secret = newSecret();
      return { changes: [put("alertSettings", { ...nextVersion(settings), secret })], answer: { secret } };
    }),
});
