import { quote } from "../../core/errors.ts";
import type { Answer, Call } from "../command.ts";
import { warnIfNoWorker } from "../connect.ts";
import { commaList } from "../values.ts";
import { changed } from "./summary.ts";

const DONE = { pause: "Paused", resume: "Resumed", stop: "Stopped", archive: "Archived", unarchive: "Unarchived" };

/** `loops pause`, `resume`, `stop`, `archive` and `unarchive` */
export async function transition(call: Call<{ loop: string }>, verb: keyof typeof DONE): Promise<Answer> {
  const connection = await call.connect();
  const { loop } = await connection.app[`${verb}Loop`]({ id: call.input.loop });
  if (loop.status === "active") await warnIfNoWorker(connection, loop.id);
  return changed(DONE[verb], loop);
}

/** `loops rename` */
export async function rename({ input, connect }: Call<{ loop: string; name: string }>): Promise<Answer> {
  const { app } = await connect();
  const { loop: { id, name: oldName } } = await app.getLoop({ id: input.loop });
  const { loop } = await app.renameLoop({ id, name: input.name });
  return {
    // No backup is taken: renaming it back undoes it.
    json: { changed: loop.name !== oldName, id, oldName, newName: loop.name, backupPath: null, loop },
    text: () => [`Renamed ${quote(oldName)} to ${quote(loop.name)}`],
  };
}

/** `loops remove` */
export async function remove({ input, connect }: Call<{ loop: string }>): Promise<Answer> {
  const { deleted } = await (await connect()).app.deleteLoop({ id: input.loop });
  return { json: { removed: deleted }, text: () => [`Removed ${quote(input.loop)} and its runs`] };
}

/** `loops labels` */
export async function label(
  { input, connect }: Call<{ loop: string; labels?: string[] }>,
  mode: "set" | "add" | "remove" | "clear",
): Promise<Answer> {
  const { loop } = await (await connect()).app.labelLoop({ id: input.loop, mode, labels: commaList(input.labels) });
  return { json: loop, text: () => [`Labels of ${quote(loop.name)}: ${loop.labels.join(", ") || "none"}`] };
}
