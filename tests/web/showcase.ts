import type { Machine } from "../support/machine.ts";

const shell = (command: string) => ({ type: "command", shell: true, command });
const cron = (expression: string) => ({ type: "cron", expression, timezone: "UTC" });
const every = (seconds: number) => ({ type: "interval", everyMs: seconds * 1000 });

/** A command that fails with `message` on the runs whose number, from 1, meets `condition`. */
const failing = (name: string, condition: string, message: string) =>
  `echo >> ${name}.count; n=$(wc -l < ${name}.count); echo "run $n"; ` +
  `if [ $((${condition})) = 1 ]; then echo "${message}" >&2; exit 1; fi`;

/** Name, schedule, labels, command, and how many times it is run by hand. */
const LOOPS = [
  ["billing-export", cron("0 * * * *"), ["finance"], failing("export", "n > 17", "bucket not found"), 20],
  ["api-health", every(30), ["prod"], failing("health", "n == 6 || n == 13", "503 from upstream"), 20],
  ["backup-postgres", cron("30 2 * * *"), ["prod", "db"], "seq 100000 | gzip | wc -c", 20],
  ["disk-report", every(900), ["ops"], "df -h .", 20],
  ["renew-certificates", cron("0 4 * * 1"), ["ops"], "date", 7],
  ["search-reindex", cron("*/20 * * * *"), [], 'for n in $(seq 600); do echo "shard $n indexed"; sleep 1; done', 0],
  ["weekly-digest", cron("0 9 * * 5"), [], "date", 12],
];

const RELEASE = [
  { id: "checkout", target: shell("echo checked out") },
  ...["lint", "test", "build"].map((id) => ({ id, dependsOn: ["checkout"], target: shell(`echo ${id} passed`) })),
  { id: "confirm", dependsOn: ["lint", "test", "build"], target: { type: "approval", message: "Publish 2.4.0?" } },
  { id: "publish", dependsOn: ["confirm", "build"], target: shell("echo published") },
];

/** Fills a store with loops whose history comes from running them, and leaves a daemon at work on it. */
export async function stageShowcase(machine: Machine): Promise<void> {
  const app = await machine.app();
  const place = { cwd: machine.dir, path: machine.env.PATH };
  for (const [name, schedule, labels, command, runs] of LOOPS) {
    await app.createLoop({ name, schedule, labels, target: { ...shell(command), ...place } });
    for (let count = 0; count < runs; count++) await app.runNow({ id: name, mode: "execute" });
  }
  await app.pauseLoop({ id: "weekly-digest" });
  const { workflow } = await app.createWorkflow({ name: "release", steps: RELEASE });
  const target = { type: "workflow", workflowId: workflow.id, ...place };
  await app.createLoop({ name: "release", schedule: cron("0 10 * * 2"), target });
  await machine.startDaemon();
  for (const id of ["search-reindex", "release"]) await app.runNow({ id, mode: "schedule" });
}
