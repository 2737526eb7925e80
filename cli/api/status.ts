import type { Answer, Call } from "../command.ts";
import { status as roleStatus } from "../system/status.ts";

/** `loops api status` */
export function status(call: Call): Answer {
  const { json, text } = roleStatus({ ...call, plan: { ...call.plan, transport: "http" } });
  return { json: { ok: true, service: "loops-api", status: json }, text };
}
