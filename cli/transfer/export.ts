import type { Answer, Call, FlagValues } from "../command.ts";
import { usage } from "../values.ts";
import type { EXPORT_FLAGS } from "./commands.ts";

/** One use of `loops export`. */
export type ExportCall = Call<FlagValues<typeof EXPORT_FLAGS>>;

/** `loops export` */
export function exportFile(_call: ExportCall): Promise<Answer | void> {
  throw usage("Cannot export this kind of file");
}
