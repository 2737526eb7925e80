import type { Call } from "../command.ts";
import { printJson } from "../terminal/write.ts";
import { copyOutput, endOf } from "./follow.ts";

/** `loops logs` */
export async function logs({ input, json, connect }: Call<{ run: string; follow?: boolean }>): Promise<void> {
  const { run: id, follow = false } = input;
  const { app } = await connect();
  if (json) await printJson(follow ? await endOf(app, id, true) : (await app.getRun({ id, showOutput: true })).run);
  else await copyOutput(app, id, { follow });
}
