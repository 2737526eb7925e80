import { checkDuplicates, checkNames, checkScripts, HYGIENE_CHECKS, type Places } from "../../core/health/hygiene.ts";
import { CANONICAL, FORMER } from "../../core/identities.ts";
import { allLoops } from "../../core/loops/pages.ts";
import type { LoopView } from "../../core/loops/view.ts";
import type { Answer, Call } from "../command.ts";
import { counted } from "../terminal/format.ts";
import { type Column, table } from "../terminal/layout.ts";
import { option, wholeNumber } from "../values.ts";
import { fileFindings, filingAnswer, someOf, type TaskInput } from "./filing.ts";
import { type ScopeInput, statusesOf } from "./report.ts";

type HygieneInput = ScopeInput & { includeStopped?: boolean; scriptsDir?: string };

const CHECKS = { names: checkNames, duplicates: checkDuplicates, scripts: checkScripts };

async function subjects({ input, env, plan, connect }: Call<HygieneInput>): Promise<[LoopView[], Places]> {
  const limit = option(input, "limit", wholeNumber(1));
  const { app } = await connect();
  const loops: LoopView[] = [];
  for (const status of statusesOf({ includeInactive: input.includeInactive || input.includeStopped })) {
    for (const loop of await allLoops(app, { status })) loops.push(loop);
  }
  const home = env.HOME ?? "";
  const loopsHome = plan.kind === "embedded_client" ? plan.dataDir : `${home}/.hasna/loops`;
  const { scriptsDir = `${home}/.hasna/loops/scripts` } = input;
  const absolute = scriptsDir.startsWith("/") ? scriptsDir : `${Deno.cwd()}/${scriptsDir.replace(/^\.\//, "")}`;
  return [loops.slice(0, limit), { home, loopsHome, scriptsDir: absolute.replace(/\/+$/, "") }];
}

function answer<Row>(report: { ok: boolean; checked: number }, rows: Row[], columns: Column<Row>[]): Answer {
  const total = `${counted(rows.length, "finding")} in ${counted(report.checked, "loop")}`;
  return {
    json: report,
    text: () => [...report.ok ? [] : table(rows, columns), total],
    exitStatus: Number(!report.ok),
  };
}

/** `loops hygiene names` */
export async function names(call: Call<HygieneInput>): Promise<Answer> {
  const { report } = checkNames(...await subjects(call));
  return answer(report, report.changes, [
    { title: "NAME", cell: ({ oldName }) => oldName },
    { title: "CANONICAL", cell: ({ newName }) => newName },
  ]);
}

/** `loops hygiene duplicates` */
export async function duplicates(call: Call<HygieneInput>): Promise<Answer> {
  const { report } = checkDuplicates(...await subjects(call));
  return answer(report, report.groups, [
    { title: "LOOPS", cell: ({ loops }) => loops.map(({ name }) => name).join(", "), flexible: true },
    { title: "SHARED", cell: ({ key }) => key, flexible: true },
  ]);
}

/** `loops hygiene scripts` */
export async function scripts(call: Call<HygieneInput>): Promise<Answer> {
  const { report } = checkScripts(...await subjects(call));
  return answer(report, report.loops, [
    { title: "LOOP", cell: ({ name }) => name },
    { title: "COMMAND", cell: ({ command }) => command, flexible: true },
  ]);
}

/** `loops hygiene route-tasks` */
export async function routeHygieneTasks(call: Call<HygieneInput & TaskInput & { checks?: string }>): Promise<Answer> {
  const { input } = call;
  const checks = option(input, "checks", someOf(HYGIENE_CHECKS)) ?? [...HYGIENE_CHECKS];
  const [loops, places] = await subjects(call);
  const findings = (await Promise.all(checks.map((check) => CHECKS[check](loops, places).findings()))).flat();
  const filed = await fileFindings(call, findings, {
    area: "hygiene",
    list: CANONICAL.hygieneList,
    formerList: FORMER.hygieneList,
    maxActions: 10,
    // Stored cursors are under these very values, "1000" included.
    options: [checks, input.limit ?? "1000", Boolean(input.includeInactive), input.scriptsDir ?? ""],
  });
  return filingAnswer(filed, { checks, checked: loops.length, findings: findings.length });
}
