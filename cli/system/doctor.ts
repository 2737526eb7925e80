import { diagnose } from "../../adapters/embedded/doctor.ts";
import { LoopsError } from "../../core/errors.ts";
import type { Answer, Call } from "../command.ts";
import { statusSpan } from "../terminal/format.ts";

/** `loops doctor` */
export async function doctor({ plan, connect }: Call): Promise<Answer> {
  if (plan.kind !== "embedded_client") {
    throw new LoopsError("CONFIGURATION_ERROR", "Cannot run doctor as a remote client: it checks the embedded store");
  }
  const checks = await diagnose(plan.dataDir, async () => (await connect()).embedded!);
  const ok = checks.every(({ status }) => status !== "fail");
  return {
    json: { ok, checks },
    text: () =>
      checks.map(({ status, message, detail }) => [
        statusSpan(status, status.padEnd(6)),
        detail ? `${message}: ${detail}` : message,
      ]),
    exitStatus: ok ? 0 : 1,
  };
}
