import type { Answer, Call, FlagValues } from "../command.ts";
import { usage } from "../values.ts";
import type { IMPORT_FLAGS } from "./commands.ts";

/** One use of `loops import`. */
export type ImportCall = Call<FlagValues<typeof IMPORT_FLAGS> & { file: string }>;

/** `loops import` */
export async function importFile(call: ImportCall): Promise<Answer> {
  const { crontab, replace, partial, noRuns } = call.input;
  if (crontab && (replace || partial || noRuns)) {
    throw usage("Cannot use --replace, --partial or --no-runs with --crontab");
  }
  if (crontab) return (await import("./crontab.bundle.ts")).importCrontab(call);
  return (await import("../bundles/bundles.bundle.ts")).importBundle(call);
}
