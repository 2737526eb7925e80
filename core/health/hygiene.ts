import { PROVIDERS } from "../agents/providers.ts";
import { quote } from "../errors.ts";
import { compact } from "../fields.ts";
import { fingerprint } from "../identities.ts";
import type { LoopView } from "../loops/view.ts";
import { jsonDigest } from "./failure.ts";
import type { Finding } from "./schemas.ts";

export const HYGIENE_CHECKS = ["names", "duplicates", "scripts"] as const;

const MAX_NAME_LENGTH = 120;
const NAMES_SHOWN = 10;
const CADENCE = /^(?:hourly|daily|nightly|weekly|monthly|every|\d+(?:s|m|min|h|d|w))$/;
const ACCOUNT = /^account\d*$/;

/** The directories that give a loop's name and command their meaning. */
export interface Places {
  home: string;
  loopsHome: string;
  scriptsDir: string;
}

/** One check's report, and its findings for filing. */
export interface Hygiene<Report> {
  report: { ok: boolean; checked: number } & Report;
  findings(): Promise<Finding[]>;
}

const words = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
const directoryOf = ({ target }: LoopView): string => target.cwd?.replace(/(?<=.)\/+$/, "") ?? "";
const brief = ({ id, name, status, target }: LoopView) => compact({ id, name, status, cwd: target.cwd });

function prefixOf(loop: LoopView, { home, loopsHome }: Places): string[] {
  const cwd = directoryOf(loop);
  const isMachine = cwd === "" || cwd === home || `${cwd}/`.startsWith(`${loopsHome}/`);
  return isMachine ? ["machine"] : ["repo", ...words(cwd.split("/").at(-1)!)];
}

/** `repo-DIRECTORY-TASK` or `machine-TASK`. Where, how often and by whom a loop runs are no part of its task. */
function canonicalName(loop: LoopView, places: Places): string {
  const prefix = prefixOf(loop, places);
  const parts = loop.name.toLowerCase().split(":");
  const isAgent = (part: string) => parts.length > 1 && (PROVIDERS.some((name) => name === part) || ACCOUNT.test(part));
  const all = words(parts.filter((part) => !isAgent(part)).join(" ")).filter((word) => word !== loop.id.slice(-8));
  if (all[0] === "repo" || all[0] === "machine") all.shift();
  const task = [...new Set(all)].filter((word) => !prefix.includes(word));
  while (task.length > 1 && CADENCE.test(task.at(-1)!)) task.pop();
  return [...prefix, ...task.length > 0 ? task : ["loop"]].join("-").slice(0, MAX_NAME_LENGTH).replace(/-$/, "");
}

function finding(
  loop: LoopView,
  key: string[],
  severity: Finding["severity"],
  title: string,
  message: string,
): Finding {
  const { id, name, target: { cwd } } = loop;
  const about = compact({ id, name, cwd });
  return { kind: "hygiene", severity, fingerprint: fingerprint("hygiene", ...key), title, message, loop: about };
}

type Change = { id: string; status: string; oldName: string; newName: string };

/** Loops whose name is not the canonical one. One that would take another's name gets the end of its id. */
export function checkNames(
  loops: LoopView[],
  places: Places,
): Hygiene<{ applied: false; changed: number; changes: Change[]; conflicts: Change[] }> {
  const taken = new Set(loops.map(({ name }) => name));
  const found = loops.flatMap((loop) => {
    const wanted = canonicalName(loop, places);
    const suffix = `-${loop.id.slice(-8)}`;
    if (loop.name === wanted || loop.name.endsWith(suffix)) return [];
    const newName = taken.has(wanted) ? wanted.slice(0, MAX_NAME_LENGTH - suffix.length) + suffix : wanted;
    taken.add(newName);
    return {
      loop,
      collides: newName !== wanted,
      change: { id: loop.id, status: loop.status, oldName: loop.name, newName },
    };
  });
  const changes = found.map(({ change }) => change);
  const conflicts = found.filter(({ collides }) => collides).map(({ change }) => change);
  return {
    report: {
      ok: found.length === 0,
      applied: false,
      checked: loops.length,
      changed: found.length,
      changes,
      conflicts,
    },
    findings: () =>
      Promise.all(found.map(async ({ loop, change: { id, oldName, newName } }) => {
        const key = ["names", id, await jsonDigest(oldName, newName)];
        return finding(loop, key, "low", `Rename loop ${oldName}`, `Run: loops rename ${id} ${newName}`);
      })),
  };
}

function scheduleKey({ schedule }: LoopView): string {
  if (schedule.type === "cron") return `cron:${schedule.expression}`;
  if (schedule.type === "interval") return `interval:${schedule.everyMs}`;
  return schedule.type === "once" ? `once:${schedule.at}` : schedule.type;
}

const severityOf = (loops: LoopView[]) => loops.some(({ status }) => status === "active") ? "medium" : "low";

/** Loops with the same task, directory and schedule. */
export function checkDuplicates(
  loops: LoopView[],
  places: Places,
): Hygiene<{ groups: { key: string; loops: ReturnType<typeof brief>[] }[] }> {
  const keyOf = (loop: LoopView) => [canonicalName(loop, places), directoryOf(loop), scheduleKey(loop)].join("|");
  const found = [...Map.groupBy(loops, keyOf)].filter(([, group]) => group.length > 1);
  const groups = found.map(([key, group]) => ({ key, loops: group.map(brief) }));
  return {
    report: { ok: found.length === 0, checked: loops.length, groups },
    findings: () =>
      Promise.all(found.map(async ([groupKey, group]) => {
        const key = ["duplicates", await jsonDigest(groupKey, group.map(({ id }) => id).sort())];
        const names = group.slice(0, NAMES_SHOWN).map(({ name }) => quote(name)).join(", ");
        const message = `${group.length} loops share a task, a directory and a schedule: ${names}`;
        return finding(group[0]!, key, severityOf(group), `Merge the duplicates of loop ${group[0]!.name}`, message);
      })),
  };
}

/** Loops whose command lives in the scripts directory, where no repository keeps its history. */
export function checkScripts(
  loops: LoopView[],
  { home, scriptsDir }: Places,
): Hygiene<{ scriptBacked: number; loops: (ReturnType<typeof brief> & { command: string })[] }> {
  const inHome = scriptsDir.startsWith(`${home}/`) ? ["~", "$HOME", "${HOME}"] : [];
  const spellings = [scriptsDir, ...inHome.map((start) => start + scriptsDir.slice(home.length))];
  const found = loops.flatMap((loop) => {
    if (loop.target.type !== "command") return [];
    const command = [loop.target.command, ...loop.target.args ?? []].join(" ");
    const said = `${command.replace(/["']/g, "")} ${directoryOf(loop)}/`;
    return spellings.some((directory) => said.includes(`${directory}/`)) ? { loop, command } : [];
  });
  const listed = found.map(({ loop, command }) => ({ ...brief(loop), command }));
  return {
    report: { ok: found.length === 0, checked: loops.length, scriptBacked: found.length, loops: listed },
    findings: () =>
      Promise.all(found.map(async ({ loop, command }) => {
        const key = ["scripts", loop.id, await jsonDigest(command)];
        const title = `Move the script of loop ${loop.name} into a repository`;
        return finding(loop, key, severityOf([loop]), title, `It runs ${quote(command)}`);
      })),
  };
}
