import * as z from "zod/mini";
import { LOOP_STATUSES } from "../../core/loops/loop.ts";
import { decodeChunk } from "../../core/output/wire.ts";
import { byOffset, exposed, flag, idOrName, limit, offset, outputFields, shapesOf, type Tool, tool } from "./tool.ts";
import { scheduleField } from "./zone.ts";

const LOG_PAGE_BYTES = 16_000;

async function list(): Promise<Tool> {
  const status = z.optional(z.enum([...LOOP_STATUSES, "all"]));
  const listed = await exposed("listLoops", {
    description: "List loops by status and next run",
    names: { archived: "archivedOnly" },
    omit: ["name", "after"],
    fields: { status, limit: limit() },
    cursors: { loops: byOffset() },
  });
  const call: Tool["call"] = (context, input) =>
    listed.call(context, { ...input, status: input.status === "all" ? undefined : input.status });
  return { ...listed, call };
}

async function show(): Promise<Tool> {
  return tool({
    description: "Show a loop, by id, name or unique id prefix",
    mutates: false,
    input: { idOrName: idOrName(), includeLatestRun: flag(true), ...outputFields() },
    output: { ...(await shapesOf("getLoop")).output, latestRun: z.optional((await shapesOf("getRun")).output.run!) },
    async call({ app }, { idOrName: id, includeLatestRun, showOutput }) {
      const { loop } = await app.getLoop({ id });
      const { runs } = includeLatestRun ? await app.listRuns({ loopId: loop.id, limit: 1, showOutput }) : { runs: [] };
      return { loop, latestRun: runs[0] };
    },
  });
}

async function runs(): Promise<Tool> {
  const listed = await exposed("listRuns", {
    description: "List runs, newest first, of one loop or of all",
    names: { loopId: "idOrName" },
    omit: ["offset"],
    fields: { limit: limit(25), ...outputFields() },
    cursors: { runs: (_, shown) => ({ before: shown.at(-1)?.id }) },
  });
  return {
    ...listed,
    output: { loop: z.optional((await shapesOf("getLoop")).output.loop!), ...listed.output },
    call: async (context, input) => ({
      ...input.idOrName ? await context.app.getLoop({ id: String(input.idOrName) }) : {},
      ...await listed.call(context, input),
    }),
  };
}

async function logs(): Promise<Tool> {
  const { run, complete } = (await shapesOf("readOutput")).output;
  return tool({
    description: "Read the output of a run, or of a loop's latest, as text",
    mutates: false,
    input: { idOrName: idOrName(), offset: offset() },
    output: { run: run!, text: z.string(), complete: complete!, nextPage: z.optional(z.object({})) },
    async call({ app }, { idOrName: id, offset }) {
      const { run, chunks, nextOffset, complete } = await app.readOutput({ id, offset });
      const decoder = new TextDecoder();
      let [text, end] = ["", offset];
      for (const chunk of chunks.map(decodeChunk)) {
        if (text.length >= LOG_PAGE_BYTES) break;
        if (chunk.offset > end) text += `\n[${chunk.offset - end} bytes were not kept]\n`;
        let stop = Math.min(chunk.bytes.length, LOG_PAGE_BYTES);
        // A page ends between characters.
        for (let extra = 0; extra < 3 && (chunk.bytes[stop]! & 0xc0) === 0x80; extra++) stop++;
        text += decoder.decode(chunk.bytes.subarray(0, stop), { stream: true });
        end = chunk.offset + stop;
        if (stop < chunk.bytes.length) break;
      }
      if (chunks.length === 0) end = nextOffset;
      const isWhole = complete && end >= nextOffset;
      return { run, text, complete: isWhole, nextPage: isWhole ? undefined : { idOrName: run.id, offset: end } };
    },
  });
}

async function runNow(): Promise<Tool> {
  const mode = z._default(z.enum(["schedule", "execute"]), "schedule");
  return await exposed("runNow", { omit: ["wait"], fields: { mode } });
}

const RECEIPT_NAMES = { loopId: "loop_id", taskId: "task_id", knowledgeId: "knowledge_id", runId: "run_id" };

/** The tools for loops, their runs and receipts. */
export const LOOP_TOOLS: Record<string, () => Promise<Tool>> = {
  loops_list: list,
  loops_show: show,
  loops_runs: runs,
  loops_logs: logs,
  loops_why: () => exposed("explainLoop"),
  loops_schedule_preview: () => exposed("previewSchedule", { fields: { schedule: scheduleField() } }),
  loops_usage: () => exposed("getUsage"),
  loops_receipts_list: () =>
    exposed("listReceipts", { names: RECEIPT_NAMES, fields: { limit: limit() }, cursors: { receipts: byOffset() } }),
  loops_receipt_read: () => exposed("getReceipt", { names: RECEIPT_NAMES }),
  loops_pause: () => exposed("pauseLoop"),
  loops_resume: () => exposed("resumeLoop"),
  loops_stop: () => exposed("stopLoop"),
  loops_archive: () => exposed("archiveLoop"),
  loops_unarchive: () => exposed("unarchiveLoop"),
  loops_run_now: runNow,
  loops_cancel: () => exposed("cancelRuns"),
  loops_labels_update: () => exposed("labelLoop"),
  loops_receipt_write: () => exposed("writeReceipt", { names: {} }),
};
