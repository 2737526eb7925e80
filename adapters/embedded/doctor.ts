import { messageOf, quote } from "../../core/errors.ts";
import { allLoops } from "../../core/loops/pages.ts";
import type { LoopView } from "../../core/loops/view.ts";
import { statOf } from "../process/stat.ts";
import { checkTarget } from "./check_target.ts";
import type { Embedded } from "./open.ts";

/** A slot this late is not merely waiting for the scheduler's next pass. */
const OVERDUE_MS = 60_000;
const NAMES_SHOWN = 5;

/** One finding. Only `fail` makes the installation unhealthy. */
export interface Check {
  id: string;
  status: "ok" | "warn" | "fail";
  message: string;
  detail?: string;
}

function checkDataDir(dataDir: string): Check {
  const id = "data-dir";
  const info = statOf(dataDir);
  if (!info) return { id, status: "warn", message: "The data directory does not exist yet", detail: dataDir };
  if (!info.isDirectory) return { id, status: "fail", message: "The data directory is a file", detail: dataDir };
  const files = [...Deno.readDirSync(dataDir)].filter(({ name }) => /^(loops\.sqlite|daemon\.)/.test(name));
  const exposed = [dataDir, ...files.map(({ name }) => `${dataDir}/${name}`)]
    .filter((path) => (statOf(path)?.mode ?? 0) & 0o077);
  if (exposed.length === 0) return { id, status: "ok", message: "The data directory is private", detail: dataDir };
  const message = "Other users have access; give the directory mode 0700 and its files 0600";
  return { id, status: "warn", message, detail: exposed.join(", ") };
}

function checkOverdue(loops: LoopView[]): Check {
  const id = "scheduler-state";
  const late = loops.filter(({ nextRunAt, jitterMs = 0 }) =>
    nextRunAt && Date.parse(nextRunAt) + jitterMs < Date.now() - OVERDUE_MS
  );
  if (late.length === 0) return { id, status: "ok", message: "No loop is overdue" };
  const names = late.slice(0, NAMES_SHOWN).map(({ name }) => quote(name)).join(", ");
  const detail = late.length > NAMES_SHOWN ? `${names} and ${late.length - NAMES_SHOWN} more` : names;
  return { id, status: "warn", message: "Some loops are overdue", detail };
}

async function checkFiles(loops: LoopView[]): Promise<Check[]> {
  const failures: Check[] = [];
  for (const { id, name, target } of loops) {
    await checkTarget(target, false, {}).catch((error) => {
      const message = `Loop ${quote(name)} cannot start`;
      failures.push({ id: `loop:${id}:preflight`, status: "fail", message, detail: messageOf(error) });
    });
  }
  return failures;
}

async function checkStore(embedded: Embedded): Promise<Check[]> {
  const problems = await embedded.checkIntegrity();
  if (problems.length > 0) {
    const message = 'The store is damaged; "loops backup restore" brings back a backup';
    return [{ id: "store", status: "fail", message, detail: problems.join("; ") }];
  }
  const loops = await allLoops(embedded.app, { status: "active" });
  return [
    { id: "store", status: "ok", message: "The store is intact" },
    embedded.hasDaemon()
      ? { id: "daemon", status: "ok", message: "The daemon is running" }
      : { id: "daemon", status: "warn", message: 'No daemon is running; start one with "loops daemon start"' },
    checkOverdue(loops),
    ...await checkFiles(loops),
  ];
}

/** Checks an embedded installation. `open` is called only if the data directory exists, so that none is made. */
export async function diagnose(dataDir: string, open: () => Promise<Embedded>): Promise<Check[]> {
  const directory = checkDataDir(dataDir);
  if (!statOf(dataDir)?.isDirectory) return [directory];
  try {
    return [directory, ...await checkStore(await open())];
  } catch (error) {
    return [directory, { id: "store", status: "fail", message: "The store cannot be used", detail: messageOf(error) }];
  }
}
