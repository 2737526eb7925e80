import { startDaemon } from "../../adapters/daemon/control.ts";
import { diagnose } from "../../adapters/embedded/doctor.ts";
import { messageOf } from "../../core/errors.ts";
import { digest } from "../../core/health/failure.ts";
import type { Finding, HealthReport } from "../../core/health/schemas.ts";
import { fingerprint } from "../../core/identities.ts";
import { LOOP_STATUSES } from "../../core/loops/loop.ts";
import { misconfigured } from "../../core/roles/settings.ts";
import { parseDuration } from "../../core/schedules/duration.ts";
import type { Answer, Call, FlagValues } from "../command.ts";
import { selfCommand } from "../self.ts";
import { printable } from "../terminal/text.ts";
import { atMostOne, option, wholeNumber } from "../values.ts";
import type { SCAN_FLAGS } from "./commands.ts";
import { stamp, writeFile } from "./files.ts";
import { actionLines, fileFindings, healthFiling, someOf } from "./filing.ts";
import { judgeAll, reportLines } from "./report.ts";

const DEFAULT_MAX_FINDINGS = 100;
const EXIT_STATUS = { ok: 0, degraded: 1, critical: 2 };
/** The scan has its own finding for these. */
const COVERED_CHECKS = ["daemon", "scheduler-state"];

type ScanCall = Call<FlagValues<typeof SCAN_FLAGS>>;

function dataDirFor(flag: string, { plan }: ScanCall): string {
  if (plan.kind === "embedded_client") return plan.dataDir;
  throw misconfigured(`Cannot use ${flag} as a remote client: it concerns the embedded store`);
}

async function doctorOf(call: ScanCall) {
  const checks = await diagnose(dataDirFor("--doctor", call), async () => (await call.connect()).embedded!);
  const troubled = checks.filter(({ id, status }) => status !== "ok" && !COVERED_CHECKS.includes(id));
  const findings = await Promise.all(troubled.map(async ({ id, status, message, detail = "" }): Promise<Finding> => ({
    kind: id.endsWith(":preflight") ? "preflight" : "doctor",
    severity: status === "warn" ? "medium" : id === "data-dir" || id === "store" ? "critical" : "high",
    fingerprint: fingerprint("health-scan", await digest("doctor", id, status, message, detail)),
    title: message,
    message: detail ? `${message}: ${detail}` : message,
  })));
  return { report: { ok: checks.every(({ status }) => status !== "fail"), checks }, findings };
}

/** A daemon that will not start leaves the scan to report that there is none. */
async function heal(call: ScanCall): Promise<{ kind: string; ok: boolean; message: string }[]> {
  const dataDir = dataDirFor("--start-daemon", call);
  if (call.input.dryRun) return [];
  const argv = [...selfCommand(), "daemon", "run", "--log-file", `--data-dir=${dataDir}`];
  try {
    const { started, pid } = await startDaemon({ dataDir, env: call.env, argv });
    return started ? [{ kind: "daemon-start", ok: true, message: `Started the daemon (pid ${pid})` }] : [];
  } catch (error) {
    return [{ kind: "daemon-start", ok: false, message: messageOf(error) }];
  }
}

async function writeReports(directory: string, report: HealthReport): Promise<{ json: string; markdown: string }> {
  const plain = (text: string) => printable(text).replace(/[\\`*_[\]<>&!|~]/g, "\\$&");
  const lines = report.findings.map(({ severity, title, message }) =>
    `- ${severity}: ${plain(`${title}. ${message}`)}`
  );
  const place = `${directory}/${stamp()}`;
  const heading = `# Loops health: ${report.status}\n\n${report.summary.loops} loops, at ${report.generatedAt}.\n`;
  return {
    json: await writeFile(`${place}/summary.json`, JSON.stringify(report, null, 2)),
    markdown: await writeFile(`${place}/report.md`, [heading, ...lines].join("\n")),
  };
}

/** `loops health scan` */
export async function scan(call: ScanCall): Promise<Answer> {
  const { input } = call;
  const statuses = option(input, "include", someOf(LOOP_STATUSES)) ?? ["active" as const, "paused" as const];
  const maxFindings = option(input, "maxFindings", wholeNumber(0)) ?? DEFAULT_MAX_FINDINGS;
  const staleRunningMs = option(input, "staleRunningAfter", parseDuration);
  const omit = {
    ignoreWorkers: atMostOne(input, "daemon", "noDaemon") === "noDaemon",
    ignoreFailures: atMostOne(input, "latestRun", "noLatestRun") === "noLatestRun",
  };
  const selfHeals = input.startDaemon ? await heal(call) : [];
  const { tally, workers, generatedAt } = await judgeAll(call, { statuses, staleRunningMs });
  const doctor = input.doctor ? await doctorOf(call) : undefined;
  const whole = tally.report(workers, generatedAt, omit, doctor?.findings);
  const report = { ...whole, findings: whole.findings.slice(0, maxFindings) };
  const reports = input.reportDir === undefined ? undefined : await writeReports(input.reportDir, whole);
  const todos = input.upsertTodos
    ? await fileFindings(call, whole.findings, healthFiling("scan", statuses)).catch((error) => ({
      // The verdict matters most when things are broken, so it outlives a broken `todos`.
      ok: false,
      error: messageOf(error),
      actions: [],
    }))
    : undefined;
  const { summary, classifications } = report;
  return {
    json: {
      ok: report.status === "ok",
      ...report,
      includedStatuses: statuses,
      daemon: workers.kind === "daemon" ? { running: workers.online > 0 } : undefined,
      doctor: doctor?.report,
      health: { ok: summary.unhealthy === 0, generatedAt, summary, classifications },
      selfHeals,
      reports,
      todos,
    },
    text: () => [
      ...selfHeals.map(({ message }) => message),
      ...reportLines(report),
      ...reports ? [`Wrote ${reports.markdown}`] : [],
      ...todos && "error" in todos ? [`Cannot file the findings: ${todos.error}`] : actionLines(todos?.actions ?? []),
    ],
    exitStatus: Math.max(EXIT_STATUS[report.status], Number(todos?.ok === false)),
  };
}
