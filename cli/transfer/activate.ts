import { quote } from "../../core/errors.ts";
import type { Answer, Call } from "../command.ts";
import { warnIfNoDaemon } from "../connect.ts";
import { counted } from "../terminal/format.ts";
import { commaList } from "../values.ts";

/** `loops activate` */
export async function activate({ input, connect }: Call<{ loop?: string; label?: string[] }>): Promise<Answer> {
  const connection = await connect();
  const ids = input.loop === undefined ? undefined : [input.loop];
  const { loops } = await connection.app.activateLoops({ ids, labels: commaList(input.label) });
  const ended = loops.filter(({ status }) => status !== "active");
  if (ended.length < loops.length) warnIfNoDaemon(connection);
  return {
    json: loops,
    text: () =>
      loops.length === 0 ? [ids ? `${quote(ids[0]!)} is not held.` : "No loops are held."] : [
        `Activated ${counted(loops.length - ended.length, "loop")}`,
        ...ended.map(({ name, status }) => `${quote(name)} is ${status}: its time passed while it was held`),
      ],
  };
}
