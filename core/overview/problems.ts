import type { Loop } from "../loops/loop.ts";
import type { Store } from "../ports.ts";
import { isFailure, isOpen, type Run } from "../runs/run.ts";
import { standingOf } from "./standing.ts";
import { visibleText } from "./visible_text.ts";

const MAX_PROBLEM_LENGTH = 300;
const TAIL_BYTES = 1000;

function troubledRun(loop: Loop, runs: Run[]): Run[] {
  const last = runs.findLast((run) => !isOpen(run));
  if (loop.status === "active" && (last?.reason === "budget" || last?.reason === "quota")) return [last];
  return standingOf(loop) === "failing" ? runs.filter((run) => isFailure(run.status)).slice(-1) : [];
}

/** By loop: why it fails or may not spend. An exit code says little, so a command's last line on stderr follows it. */
export async function problemsOf(
  store: Store,
  loops: Loop[],
  runsOf: Map<string, Run[]>,
): Promise<Map<string, string>> {
  const runs = loops.flatMap((loop) => troubledRun(loop, runsOf.get(loop.id) ?? []));
  const commands = runs.filter(({ exitCode, stderrBytes, billing }) => exitCode && stderrBytes && !billing);
  const tails = await store.health.tails(commands.map(({ id }) => id), TAIL_BYTES);
  return new Map(runs.map(({ id, loopId, status, error = status }) => {
    const stderr = tails.filter(({ runId, stream }) => runId === id && stream === "stderr");
    const lines = new TextDecoder().decode(Uint8Array.from(stderr.flatMap(({ bytes }) => [...bytes]))).split("\n");
    const lastWords = lines.map((line) => visibleText(line).trim()).findLast(Boolean);
    return [loopId, (lastWords ? `${error}: ${lastWords}` : error).slice(0, MAX_PROBLEM_LENGTH).toWellFormed()];
  }));
}
