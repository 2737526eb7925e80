import type { Answer, Call, FlagValues } from "../command.ts";
import { usage } from "../values.ts";
import type { EXPORT_FLAGS } from "./commands.ts";

/** One use of `loops export`. */
export type ExportCall = Call<FlagValues<typeof EXPORT_FLAGS>>;

/** `loops export` */
export async function exportFile(call: ExportCall): Promise<Answer | void> {
  if (call.input.definitions) {
    return (await import("../definitions/export_definitions.bundle.ts")).exportDefinitions(call);
  }
  throw usage("Cannot export this kind of file");
}
