// deno-lint-ignore no-control-regex
const ESCAPES = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|\(B)|[\x00-\x08\x0b\x0c\x0e-\x1f]/g;

/** What a terminal would leave of a line of output: no colour codes, and a progress bar's last state. */
export function visibleText(line: string): string {
  return line.split("\r").map((state) => state.replace(ESCAPES, "")).findLast(Boolean) ?? "";
}
