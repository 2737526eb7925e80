import type { Answer, Call } from "../command.ts";
import { interruptible } from "../signals.ts";
import { counted } from "../terminal/format.ts";
import { runTable } from "./table.ts";

/** `loops tick` */
export async function tick({ connect }: Call): Promise<Answer> {
  const { app, embedded } = await connect();
  const result = await (embedded ? interruptible(() => embedded.interrupt(), () => app.tick({})) : app.tick({}));
  const { claimed, skipped, recovered, expired } = result;
  const runs = [...new Map([...recovered, ...skipped, ...claimed].map((run) => [run.id, run])).values()];
  return {
    json: result,
    text: () => [
      ...runs.length > 0 ? runTable(runs) : [],
      `${counted(claimed.length, "run")} started, ${skipped.length} skipped, ${recovered.length} recovered; ` +
      `${counted(expired.length, "loop")} expired`,
    ],
  };
}
