import { standIn } from "../routes/support.ts";
import type { Capped } from "./capped.ts";

export const DAILY = { type: "interval", everyMs: 86_400_000 };
export const COMMAND = { type: "command", command: "true" };
export const AGENT = { type: "agent", provider: "claude", prompt: "Work", cwd: "/" };
export const EVENT = { id: "a", type: "a", source: "a" };
export const RECEIPT = { run_id: "a", loop_id: "a", machine: "a", repo: "a", status: "succeeded" };

export const x = (length: number) => "x".repeat(length);
export const times = (count: number, make) => Array.from({ length: count }, (_, index) => make(index));
export const named = (count: number, make) => Object.fromEntries(times(count, (index) => [`v${index}`, make(index)]));
/** A value whose JSON has this many bytes. */
export const padded = (value, bytes: number) => JSON.stringify(value).padEnd(bytes);
/** Lists within lists. */
export const nested = (levels: number) => JSON.parse("[".repeat(levels) + "]".repeat(levels));
export const step = (id: string, fields = {}) => ({ id, target: COMMAND, ...fields });
export const template = (steps, fields = {}) => ({ id: "own", name: "own", workflow: { steps }, ...fields });

export function createLoop(c: Capped, fields = {}) {
  return c.http("POST /v1/loops", { name: c.name(), schedule: DAILY, target: COMMAND, ...fields });
}

export const createCommand = (c: Capped, fields) => createLoop(c, { target: { ...COMMAND, ...fields } });
export const createWorkflow = (c: Capped, steps) => c.http("POST /v1/workflows", { name: c.name(), steps });
export const previewCrontab = (c: Capped, text: string) => c.http("POST /v1/crontabs/import", { text });

/** Stores a template, and renders it with these values. */
export async function render(c: Capped, definition, variables = {}) {
  const imported = await c.loops(["templates", "import", c.file(definition), "--replace"]);
  return imported.accepted ? await c.http("POST /v1/templates/own/render", { variables }) : imported;
}

/** Runs a workflow to its end. */
export async function runWorkflow(c: Capped, steps, ...flags: string[]) {
  const name = c.name();
  await c.text(["workflows", "create", c.file({ name, steps })]);
  const outcome = await c.loops(["workflows", "run", name, ...flags]);
  return { ...outcome, message: JSON.stringify(outcome.answer).slice(0, 5000) };
}

/** Previews the work that an event would start. */
export function previewEvent(c: Capped, event, settings = {}) {
  const body = { event: { ...EVENT, ...event }, settings: { projectPath: c.dir, ...settings }, dryRun: true };
  return c.http("POST /v1/events", body);
}

/** Writes a `claude` that answers with `length` characters, in a line of `lineLength`, and returns a `PATH` with it. */
export function standInForClaude(c: Capped, length: number, lineLength = 0): string {
  const result = { type: "result", subtype: "success", is_error: false, result: x(length) };
  const line = c.file(`${JSON.stringify(result).slice(0, -1).padEnd(lineLength - 1)}}\n`);
  standIn(`${c.dir}/bin`, "claude", `cat > /dev/null; cat ${line}`);
  return `${c.dir}/bin:${c.env.PATH}`;
}
