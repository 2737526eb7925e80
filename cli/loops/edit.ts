import { type Answer, type Call, GLOBAL_FLAGS } from "../command.ts";
import { warnIfNoWorker } from "../connect.ts";
import { usage } from "../values.ts";
import { type LoopOptions, originOf, patchOf } from "./definition.ts";
import { changed } from "./summary.ts";

/** `loops edit` */
export async function edit(call: Call<LoopOptions & { loop: string; preflight?: boolean }>): Promise<Answer> {
  const { loop: id, ...options } = call.input;
  if (Object.keys(options).every((key) => key in GLOBAL_FLAGS)) {
    throw usage('Cannot edit without a change: give a flag such as --every or --cmd; see "loops edit --help"');
  }
  const connection = await call.connect();
  const { app } = connection;
  const { loop: current } = await app.getLoop({ id });
  const patch = patchOf(options, current, originOf(call));
  const { loop, notes } = await app.updateLoop({ id: current.id, ...patch, preflight: options.preflight });
  if ((patch.runsOn || patch.machine) && loop.status === "active") await warnIfNoWorker(connection, loop.id);
  return changed("Updated", loop, notes);
}
