import { diagnose } from "../../adapters/embedded/doctor.ts";
import { diagnoseRemote } from "../../adapters/sdk/doctor.ts";
import type { Answer, Call } from "../command.ts";
import { statusSpan } from "../terminal/format.ts";

/** `loops doctor` */
export async function doctor({ plan, connect }: Call): Promise<Answer> {
  const checks = plan.kind === "embedded_client"
    ? await diagnose(plan.dataDir, async () => (await connect()).embedded!)
    : await diagnoseRemote((await connect()).app);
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
