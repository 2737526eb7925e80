/** `deno task gates` */
import { messageOf } from "../../core/errors.ts";
import { ROOT, runDeno } from "../sources.ts";
import { recordGates, recordPath } from "./record.ts";

const root = ROOT.slice(0, -1);
// The gates must test this commit's own build.
Deno.env.delete("LOOPS_BIN");
try {
  const { commit, gates } = await recordGates(root, runDeno);
  for (const { name, passed } of gates) console.log(`${passed ? "pass" : "FAIL"}  ${name}`);
  console.log(`Wrote ${recordPath(root, commit)}`);
  // Built again, so that it reports what was just shown.
  Deno.exitCode = gates.every(({ passed }) => passed) && await runDeno(["task", "-q", "build"]) ? 0 : 1;
} catch (error) {
  console.error(messageOf(error));
  Deno.exitCode = 1;
}
