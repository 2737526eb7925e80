import type { Answer, Call, FlagValues } from "../command.ts";
import { usage } from "../values.ts";
import type { EXPORT_FLAGS } from "./commands.ts";

/** One use of `loops export`. */
export type ExportCall = Call<FlagValues<typeof EXPORT_FLAGS>>;

/** `loops export` */
export async function exportFile(call: ExportCall): Promise<Answer | void> {
  const { definitions, dryRun, noRuns } = call.input;
  if (definitions && (dryRun || noRuns)) throw usage("Cannot use --dry-run or --no-runs with --definitions");
  if (definitions) {
    return (await import("../definitions/export_definitions.bundle.ts")).exportDefinitions(call);
  }
  return (await import("../bundles/bundles.bundle.ts")).exportBundle(call);
}
