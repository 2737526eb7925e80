import { MAX_PAGE } from "../../core/fields.ts";
import { RUN_STATUSES } from "../../core/runs/run.ts";
import type { RunView } from "../../core/runs/view.ts";
import type { Answer, Call, Line } from "../command.ts";
import { commaList, oneOf, option, wholeNumber } from "../values.ts";
import { runTable } from "./table.ts";

const DEFAULT_LIMIT = 50;

type Input = { loop?: string; status?: string; label?: string[]; limit?: string; showOutput?: boolean };

function withOutput(runs: RunView[]): Line[] {
  const [titles, ...rows] = runTable(runs);
  const indented = (output?: string) => output ? output.trimEnd().split(/\r?\n/).map((line) => `    ${line}`) : [];
  return [titles!, ...runs.flatMap((run, at) => [rows[at]!, ...indented(run.stdout), ...indented(run.stderr)])];
}

/** `loops runs` */
export async function list({ input, connect }: Call<Input>): Promise<Answer> {
  const { loop: loopId, showOutput } = input;
  const limit = option(input, "limit", wholeNumber(1)) ?? DEFAULT_LIMIT;
  const filter = { loopId, status: option(input, "status", oneOf(RUN_STATUSES)), labels: commaList(input.label) };
  const { app } = await connect();
  const runs: RunView[] = [];
  while (runs.length < limit) {
    const page = await app.listRuns({ ...filter, showOutput, limit: limit - runs.length, before: runs.at(-1)?.id });
    runs.push(...page.runs);
    if (page.runs.length < MAX_PAGE) break;
  }
  const footer = !input.limit && runs.length === limit ? [`The newest ${limit}; show more with --limit`] : [];
  return {
    json: runs,
    text: () => runs.length === 0 ? ["No runs."] : [...(showOutput ? withOutput : runTable)(runs), ...footer],
  };
}
