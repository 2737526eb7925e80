import type { DeliveryView } from "../../core/alerts/deliveries.ts";
import { DELIVERY_STATUSES } from "../../core/alerts/delivery.ts";
import { compact } from "../../core/fields.ts";
import { formatDuration } from "../../core/schedules/duration.ts";
import type { Answer, Call, Span } from "../command.ts";
import { counted, relative } from "../terminal/format.ts";
import { fields, table } from "../terminal/layout.ts";
import { oneOf, option, wholeNumber } from "../values.ts";
import { type AlertOptions, alertSettingsOf } from "./options.ts";

/** Longer than any one try. */
const TEST_WAIT_MS = 45_000;
const STYLES = { pending: "yellow", delivered: "green", failed: "red" } as const;

const statusOf = ({ status }: DeliveryView): Span => ({ text: status, style: STYLES[status] });

/** `loops notify default` */
export async function defaults({ input, connect }: Call<AlertOptions>): Promise<Answer> {
  const { notify, remindEveryMs } = alertSettingsOf(input);
  const change = compact({
    notify: notify === null ? [] : notify,
    remindEveryMs: remindEveryMs === null ? 0 : remindEveryMs,
  });
  const { app } = await connect();
  const { defaults } = await (Object.keys(change).length > 0 ? app.setAlertDefaults(change) : app.getAlertDefaults({}));
  return {
    json: defaults,
    text: () =>
      fields({
        Notify: defaults.notify.join(", ") || "nobody",
        Remind: defaults.remindEveryMs ? `every ${formatDuration(defaults.remindEveryMs)}` : "off",
      }),
  };
}

/** `loops notify test` */
export async function test({ input, connect }: Call<{ target?: string; loop?: string }>): Promise<Answer> {
  const { app } = await connect();
  const { deliveries } = await app.testAlerts({ target: input.target, loopId: input.loop, waitMs: TEST_WAIT_MS });
  return {
    json: deliveries,
    text: () => deliveries.map((test) => [`${test.target}: `, statusOf(test), test.error ? `. ${test.error}` : ""]),
    exitStatus: deliveries.every(({ status }) => status === "delivered") ? 0 : 1,
  };
}

/** `loops notify list` */
export async function list(
  { input, connect }: Call<{ status?: string; loop?: string; limit?: string }>,
): Promise<Answer> {
  const status = option(input, "status", oneOf(DELIVERY_STATUSES));
  const limit = option(input, "limit", wholeNumber(1));
  const { deliveries } = await (await connect()).app.listAlerts({ status, loopId: input.loop, limit });
  return {
    json: deliveries,
    text: () =>
      deliveries.length === 0 ? ["No alerts."] : table(deliveries, [
        { title: "RAISED", cell: ({ alert }) => relative(alert.at) },
        { title: "ALERT", cell: ({ alert }) => alert.title, flexible: true },
        { title: "TARGET", cell: ({ target }) => target, flexible: true },
        { title: "STATUS", cell: statusOf },
        { title: "TRIES", cell: ({ attempts }) => String(attempts) },
        { title: "NEXT", cell: ({ nextAttemptAt }) => relative(nextAttemptAt) },
        { title: "ERROR", cell: ({ error = "" }) => error, flexible: true },
      ]),
  };
}

/** `loops notify retry` */
export async function retry({ connect }: Call): Promise<Answer> {
  const answer = await (await connect()).app.retryAlerts({});
  return { json: answer, text: () => [`Queued ${counted(answer.retried, "alert")} again`] };
}

/** `loops notify secret` */
export async function secret({ input, connect }: Call<{ rotate?: boolean }>): Promise<Answer> {
  const answer = await (await connect()).app.revealAlertSecret({ rotate: input.rotate });
  return { json: answer, text: () => [answer.secret] };
}
