import { describeAmount, describeBudget } from "../../core/budgets/budget.ts";
import type { Standing } from "../../core/budgets/capabilities.ts";
import { LEDGER_LOST } from "../../core/budgets/ledger.ts";
import type { Answer, Call, Line } from "../command.ts";
import { moment } from "../terminal/format.ts";
import { table } from "../terminal/layout.ts";
import { usage } from "../values.ts";
import { limitsOf } from "./amounts.ts";
import { describeCap } from "./format.ts";

const TAKING_TURNS = "Each run reserves all that is left, so runs take turns. With --run-cap, several can go at once.";

function linesOf({ budgets, runCap, holds, lost }: Standing): Line[] {
  const rows = table(budgets, [
    { title: "BUDGET", cell: (budget) => describeBudget(budget) },
    { title: "SPENT", cell: ({ unit, spent }) => describeAmount(unit, spent) },
    {
      title: "LEFT",
      cell: ({ unit, remaining }) => ({
        text: describeAmount(unit, remaining),
        style: remaining > 0 ? "green" : "red",
      }),
    },
    { title: "RESERVED", cell: ({ unit, reserved }) => describeAmount(unit, reserved) },
    { title: "RESETS", cell: ({ resetsAt }) => moment(resetsAt) },
  ]);
  return [
    ...budgets.length > 0 ? rows : ["No budget is set."],
    ...lost ? [`${LEDGER_LOST}.`] : [],
    ...runCap ? [`A run may use ${describeCap(runCap)}.`] : [],
    ...holds.map(({ account, until }) => `The account ${account} is at its usage limit until ${moment(until)}.`),
  ];
}

const answer = (standing: Standing, ...notes: string[]): Answer => ({
  json: standing,
  text: () => [...linesOf(standing), ...notes],
});

/** `loops budget show` */
export async function show({ input, connect }: Call<{ loop?: string }>): Promise<Answer> {
  return answer(await (await connect()).app.getBudget({ loopId: input.loop }));
}

/** `loops budget set` */
export async function set(
  { input, connect }: Call<{ budget?: string[]; limits?: string[]; runCap?: string[] }>,
): Promise<Answer> {
  const given = [...input.limits ?? [], ...input.budget ?? []];
  const { budgets, runCap } = limitsOf({ budget: given.length > 0 ? given : undefined, runCap: input.runCap });
  if (budgets === undefined && runCap === undefined) throw usage("Missing a budget such as 20usd/day, or --run-cap");
  const { app } = await connect();
  const before = await app.getBudget({});
  const after = await app.setBudget({ budgets: budgets === null ? [] : budgets, runCap });
  const dropped = before.budgets.filter((old) =>
    !after.budgets.some(({ unit, per }) => unit === old.unit && per === old.per)
  );
  return answer(
    after,
    ...dropped.map((budget) => `The budget of ${describeBudget(budget)} no longer applies.`),
    ...after.budgets.some(({ unit }) => after.runCap?.[unit] === undefined) ? [TAKING_TURNS] : [],
  );
}

/** `loops budget clear` */
export async function clear({ connect }: Call): Promise<Answer> {
  return answer(await (await connect()).app.setBudget({ budgets: [], runCap: null }));
}

/** `loops budget release` */
export async function release({ input, connect }: Call<{ account?: string }>): Promise<Answer> {
  const standing = await (await connect()).app.releaseHolds({ account: input.account });
  return { json: standing, text: () => [input.account ? `Released ${input.account}.` : "No account is on hold now."] };
}
