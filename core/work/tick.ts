import * as z from "zod/mini";
import { capability } from "../capability.ts";
import { loopSchema, loopView } from "../loops/view.ts";
import { isOpen } from "../runs/run.ts";
import { runSchema, runView } from "../runs/view.ts";
import { runPass } from "./pass.ts";
import { recoverRuns } from "./recovery.ts";

export const tick = capability({
  summary: "Account for what is due now, once; embedded, also run it in this process and wait for it",
  access: "operate",
  route: "POST /v1/tick",
  input: () => z.strictObject({}),
  output: () =>
    z.object({
      claimed: z.array(runSchema()),
      completed: z.array(runSchema()),
      skipped: z.array(runSchema()),
      recovered: z.array(runSchema()),
      expired: z.array(loopSchema()),
    }),
  async handler(context) {
    const { store, host, clock } = context;
    const recovered = await recoverRuns(context);
    // With the clock held, loops that come due again meanwhile cannot keep the tick going.
    const now = clock.now();
    const held = { ...context, clock: { now: () => now, after: clock.after.bind(clock) } };
    const passes = [await runPass(held, { schedules: true })];
    while (passes.at(-1)!.more) passes.push(await runPass(held, { schedules: true }));
    const worked = await (await host?.openWorker())?.work("ready");
    const views = async (ids: string[] = []) =>
      (await store.get("runs", ids)).sort((a, b) => a.id < b.id ? -1 : 1).map(runView);
    const tasks = await store.get("runs", worked?.claimed ?? []);
    const claimed = await views([...new Set(tasks.map(({ id, parents }) => parents?.[0] ?? id))]);
    return {
      claimed,
      completed: claimed.filter((run) => !isOpen(run)),
      skipped: await views([...passes.flatMap((pass) => pass.skipped), ...worked?.skipped ?? []]),
      recovered: recovered.map(runView),
      expired: (await store.get("loops", passes.flatMap((pass) => pass.expired))).map(loopView),
    };
  },
});
