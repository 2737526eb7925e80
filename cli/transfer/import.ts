import type { Answer, Call, FlagValues } from "../command.ts";
import { usage } from "../values.ts";
import type { IMPORT_FLAGS } from "./commands.ts";

/** One use of `loops import`. */
export type ImportCall = Call<FlagValues<typeof IMPORT_FLAGS> & { file: string }>;

/** `loops import` */
export async function importFile(call: ImportCall): Promise<Answer> {
  if (call.input.crontab) return (await import("./crontab.bundle.ts")).importCrontab(call);
  throw usage("Cannot import this kind of file");
}
