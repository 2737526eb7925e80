import { dollars, grouped } from "../../core/budgets/budget.ts";
import type { Answer, Call } from "../command.ts";
import { counted } from "../terminal/format.ts";
import { table } from "../terminal/layout.ts";
import { option, wholeNumber } from "../values.ts";

const DEFAULT_DAYS = 30;

/** `loops usage` */
export async function usage({ input, connect }: Call<{ loop?: string; days?: string }>): Promise<Answer> {
  const days = option(input, "days", wholeNumber(1)) ?? DEFAULT_DAYS;
  const report = await (await connect()).app.getUsage({ days, loopId: input.loop });
  const { usage, total } = report;
  const rows = () =>
    table([...usage, { ...total, day: "Total", loopName: "", provider: "" }], [
      { title: "DAY", cell: ({ day }) => day },
      { title: "LOOP", cell: ({ loopName }) => loopName, flexible: true },
      { title: "PROVIDER", cell: ({ provider }) => provider },
      { title: "RUNS", cell: ({ runs }) => grouped(runs) },
      { title: "TOKENS IN", cell: ({ inputTokens }) => grouped(inputTokens) },
      { title: "TOKENS OUT", cell: ({ outputTokens }) => grouped(outputTokens) },
      { title: "COST", cell: ({ costUsd }) => costUsd > 0 ? dollars(costUsd) : "-" },
    ]);
  const notes = [
    total.estimatedRuns > 0 && `Includes estimates for ${counted(total.estimatedRuns, "run")} that reported no total.`,
    usage.some(({ costUsd }) => costUsd === 0) && "The total leaves out costs that are unknown (-); see --price.",
  ].filter((note) => note !== false);
  return {
    json: report,
    text: () => usage.length === 0 ? [`No usage in the last ${counted(days, "day")}.`] : [...rows(), ...notes],
  };
}
