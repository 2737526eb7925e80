import { type Answer, type Call, GLOBAL_FLAGS } from "../command.ts";
import { usage } from "../values.ts";
import { type LoopOptions, originOf, patchOf } from "./definition.ts";
import { changed } from "./summary.ts";

/** `loops edit` */
export async function edit(call: Call<LoopOptions & { loop: string; preflight?: boolean }>): Promise<Answer> {
  const { loop: id, ...options } = call.input;
  if (Object.keys(options).every((key) => key in GLOBAL_FLAGS)) {
    throw usage('Cannot edit without a change: give a flag such as --every or --cmd; see "loops edit --help"');
  }
  const { app } = await call.connect();
  const { loop: current } = await app.getLoop({ id });
  const patch = patchOf(options, current, originOf(call));
  const { loop, notes } = await app.updateLoop({ id: current.id, ...patch, preflight: options.preflight });
  return changed("Updated", loop, notes);
}
