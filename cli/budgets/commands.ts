import { command, type CommandGroup } from "../command.ts";
import { BUDGET_FLAGS } from "../loops/flags.ts";

const budgets = () => import("./budget.ts");

/** The commands that limit and report what agents use. */
export const BUDGET_COMMANDS: CommandGroup = {
  title: "Budgets",
  commands: [
    command({
      path: "budget show",
      aliases: ["budget"],
      summary: "Show what is left of the budgets that all loops share, or of one loop's, and the accounts on hold",
      positionals: ["[loop]"],
      examples: ["budget show", "budget show tidy"],
      run: async (call) => (await budgets()).show(call),
    }),
    command({
      path: "budget set",
      summary: "Replace the budgets that all loops share",
      positionals: ["[limits]..."],
      flags: BUDGET_FLAGS,
      examples: ["budget set 20usd/day 300usd/month --run-cap 2usd", "budget set --run-cap none"],
      run: async (call) => (await budgets()).set(call),
    }),
    command({
      path: "budget clear",
      summary: "Remove the budgets and the per-run cap that all loops share",
      examples: ["budget clear"],
      run: async (call) => (await budgets()).clear(call),
    }),
    command({
      path: "budget release",
      summary: "Lift the usage-limit hold on a provider account, or on all",
      positionals: ["[account]"],
      examples: ["budget release claude"],
      run: async (call) => (await budgets()).release(call),
    }),
    command({
      path: "usage",
      summary: "Report tokens and money by day (UTC), loop and provider",
      positionals: ["[loop]"],
      flags: { days: { value: "N", help: "How many days, today included (default: 30)" } },
      examples: ["usage", "usage tidy --days 7"],
      run: async (call) => (await import("./usage.ts")).usage(call),
    }),
  ],
};
