import type { Renderer } from "../../adapters/agents/render.ts";
import type { Provider } from "../../core/agents/providers.ts";
import type { LoopsApplication } from "../../core/application.ts";
import { decodeChunk } from "../../core/output/wire.ts";
import { isOpen } from "../../core/runs/run.ts";
import type { RunView } from "../../core/runs/view.ts";
import { shortId } from "../terminal/format.ts";
import { report, writeBytes } from "../terminal/write.ts";

/** Short enough for a proxy in front of a server to leave the request alone. */
const WAIT_MS = 20_000;

/** How output is copied. */
export interface CopyOptions {
  follow: boolean;
  /** An agent's events as they came, instead of lines for people. */
  raw?: boolean;
}

async function rendererFor({ provider }: RunView): Promise<Renderer | undefined> {
  if (provider === undefined || provider === "goal-model") return undefined;
  return (await import("../../adapters/agents/agents.bundle.ts")).createRenderer(provider as Provider);
}

const bytesOf = (lines: string[]) => new TextEncoder().encode(lines.map((line) => `${line}\n`).join(""));

/** Copies the output of one process. False when its reader has gone. */
async function copyTask(app: LoopsApplication, id: string, { follow, raw }: CopyOptions): Promise<boolean> {
  let offset = 0;
  let renderer: Renderer | undefined;
  while (true) {
    const page = await app.readOutput({ id, offset, waitMs: follow ? WAIT_MS : 0 });
    if (!raw) renderer ??= await rendererFor(page.run);
    for (const { stream, bytes, offset: start } of page.chunks.map(decodeChunk)) {
      if (start > offset) report(`[loops: ${start - offset} bytes omitted]`);
      const shown = renderer && stream === "stdout" ? bytesOf(renderer.push(bytes)) : bytes;
      if (!await writeBytes(stream, shown)) return false;
      offset = start + bytes.length;
    }
    if (page.nextOffset > offset) report(`[loops: ${page.nextOffset - offset} bytes omitted]`);
    offset = page.nextOffset;
    if (page.complete || (!follow && page.chunks.length === 0)) {
      return await writeBytes("stdout", bytesOf(renderer?.end() ?? []));
    }
  }
}

function headingOf({ partName, attempt, awaitsApproval, parentRunId, stepId }: RunView): string {
  const heading = `==> ${partName}${attempt > 1 ? ` (attempt ${attempt})` : ""}`;
  if (!awaitsApproval) return heading;
  const step = /^[\w.][\w.-]*$/.test(stepId!) ? stepId : "STEP";
  return `${heading} waits for: loops workflows approve|reject ${shortId(parentRunId!)} ${step}`;
}

async function copyPart(app: LoopsApplication, part: RunView, options: CopyOptions): Promise<boolean> {
  report(headingOf(part));
  const hasNothing = !isOpen(part) && !part.stdoutBytes && !part.stderrBytes && !part.goalRunId && !part.workflowRunId;
  // An approval has no output, and other branches go on beside it.
  return hasNothing || part.awaitsApproval || await copyOutput(app, part.id, options);
}

/**
 * Copies a run's output to the streams that it was written to. That of a workflow or goal comes part by part, each
 * whole and under a heading on stderr. False when the reader has gone.
 */
export async function copyOutput(app: LoopsApplication, id: string, options: CopyOptions): Promise<boolean> {
  let after: string | undefined;
  while (true) {
    const { runId, runs, complete } = await app.listParts({ id, after, waitMs: options.follow ? WAIT_MS : 0 });
    // A loop's name would move on to its next run.
    id = runId;
    for (const part of runs) if (!await copyPart(app, part, options)) return false;
    after = runs.at(-1)?.id ?? after;
    if (complete || !options.follow) return after !== undefined || await copyTask(app, id, options);
  }
}

/** Waits for a run to end, and returns it. */
export async function endOf(app: LoopsApplication, id: string, showOutput?: boolean): Promise<RunView> {
  while (true) {
    const { run } = await app.getRun({ id, showOutput, waitMs: WAIT_MS });
    if (!isOpen(run)) return run;
    id = run.id;
  }
}
