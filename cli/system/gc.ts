import type { Answer, Call } from "../command.ts";
import { counted } from "../terminal/format.ts";
import { atMostOne, option, wholeNumber } from "../values.ts";
import { keptWorktrees, worktreeLines } from "./worktrees.ts";

const DEFAULT_MAX_AGE_DAYS = 30;
const DEFAULT_KEEP_PER_LOOP = 20;
const DEFAULT_BACKUP_KEEP = 3;

type Input = { maxAgeDays?: string; keepPerLoop?: string; backupKeep?: string; dryRun?: boolean; apply?: boolean };

/** `loops gc` */
export async function gc({ input, connect }: Call<Input>): Promise<Answer> {
  const dryRun = atMostOne(input, "dryRun", "apply") !== "apply";
  const maxAgeDays = option(input, "maxAgeDays", wholeNumber(0)) ?? DEFAULT_MAX_AGE_DAYS;
  const keepPerLoop = option(input, "keepPerLoop", wholeNumber(0)) ?? DEFAULT_KEEP_PER_LOOP;
  const keep = option(input, "backupKeep", wholeNumber(0)) ?? DEFAULT_BACKUP_KEEP;
  const { app, embedded } = await connect();
  const { history } = await app.pruneHistory({ maxAgeDays, keepPerLoop, dryRun });
  const { events } = await app.pruneWorkItems({ maxAgeDays, dryRun });
  if (!dryRun) embedded?.checkpoint();
  const worktrees = embedded &&
    await keptWorktrees(embedded.dataDir);
  const files = embedded &&
    (await import("../../adapters/backup/backup.bundle.ts")).pruneBackups(embedded.dataDir, { keep, dryRun });
  const paths = files ? [...files.backups.pruned, ...files.strayFiles] : [];
  const runs = `${counted(history.loopRuns, "run")} older than ${counted(maxAgeDays, "day")}, ` +
    `keeping the newest ${keepPerLoop} of each loop`;
  const routed = `${counted(events.workItems, "work item")} and ${counted(events.attempts, "routed run")} ` +
    `that ended before ${events.cutoff}`;
  return {
    json: {
      dryRun,
      dataDir: embedded?.dataDir,
      history,
      events,
      ...files,
      worktrees,
      walCheckpoint: embedded && { ran: !dryRun },
    },
    text: () => [
      ...paths.map((path) => `${dryRun ? "Would delete" : "Deleted"} ${path}`),
      ...events.workItems + events.attempts > 0 ? [`${dryRun ? "Would delete" : "Deleted"} ${routed}.`] : [],
      dryRun ? `Would delete ${runs}. Add --apply to do it.` : `Deleted ${runs}.`,
      ...worktreeLines(worktrees),
    ],
  };
}
