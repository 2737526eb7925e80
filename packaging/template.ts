import { RUNTIME_FLAGS } from "../cli/self.ts";
import { ROOT } from "./sources.ts";

/** A script in this folder, with Deno's flags and the given values in place of its `@NAME@` marks. */
export function fillScript(name: string, values: Record<string, string> = {}): string {
  const all: Record<string, string> = { RUNTIME_FLAGS: RUNTIME_FLAGS.join(" "), ...values };
  return Deno.readTextFileSync(`${ROOT}packaging/${name}`).replace(/@([A-Z_]+)@/g, (_, mark) => all[mark]!);
}
