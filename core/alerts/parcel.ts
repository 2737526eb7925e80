import * as z from "zod/mini";
import { text } from "../fields.ts";
import { alertSchema } from "./alert.ts";

/** The most messages that one courier has under way. */
export const COURIER_CAPACITY = 32;

/** How long a receiver has to answer, and a command or `sendmail` to end. */
export const SEND_TIMEOUT_MS = { http: 10_000, process: 30_000 };

/** One message for one target. It holds several alerts only for a target that people read. */
export const parcelSchema = () =>
  z.object({
    id: z.string(),
    token: z.string(),
    target: z.string(),
    alerts: z.array(alertSchema()),
    ...z.partial(z.object({ cwd: z.string(), path: z.string(), secret: z.string() })).shape,
  });

/** How a try ended. */
export const sentSchema = () =>
  z.strictObject({
    id: text(64, 1),
    token: text(64, 1),
    failure: z.optional(z.strictObject({
      /** `away` may pass, `rejected` is an answer that seldom changes, and `refused` was never sent. */
      kind: z.enum(["away", "rejected", "refused"]),
      error: text(1000),
      /** The pause that the receiver asked for. */
      pauseMs: z.optional(z.number().check(z.gte(0))),
    })),
  });

export type Parcel = z.output<ReturnType<typeof parcelSchema>>;
export type Sent = z.output<ReturnType<typeof sentSchema>>;
export type SendFailure = NonNullable<Sent["failure"]>;
