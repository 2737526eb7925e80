import type { LoopsApplication } from "../../core/application.ts";
import { decodeChunk } from "../../core/output/wire.ts";
import { isOpen } from "../../core/runs/run.ts";
import type { RunView } from "../../core/runs/view.ts";
import { report, writeBytes } from "../terminal/write.ts";

/** Short enough for a proxy in front of a server to leave the request alone. */
const WAIT_MS = 20_000;

/** Copies a run's output to the streams that it was written to. Ends early when their reader has gone. */
export async function copyOutput(app: LoopsApplication, id: string, { follow }: { follow: boolean }): Promise<void> {
  let offset = 0;
  while (true) {
    const page = await app.readOutput({ id, offset, waitMs: follow ? WAIT_MS : 0 });
    // A loop's name would move on to its next run.
    id = page.run.id;
    for (const chunk of page.chunks.map(decodeChunk)) {
      if (chunk.offset > offset) report(`[loops: ${chunk.offset - offset} bytes omitted]`);
      if (!await writeBytes(chunk.stream, chunk.bytes)) return;
      offset = chunk.offset + chunk.bytes.length;
    }
    if (page.nextOffset > offset) report(`[loops: ${page.nextOffset - offset} bytes omitted]`);
    offset = page.nextOffset;
    if (page.complete || (!follow && page.chunks.length === 0)) return;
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
