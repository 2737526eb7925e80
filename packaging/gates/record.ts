import { GATES } from "./gates.ts";

/** The outcome of every gate on one commit. */
export interface GateRecord {
  commit: string;
  finishedAt: string;
  runtime: string;
  gates: { name: string; passed: boolean; durationMs: number }[];
}

async function git(root: string, ...args: string[]): Promise<string | undefined> {
  const output = await new Deno.Command("sh", { args: ["-c", 'git "$@"', "git", ...args], cwd: root }).output();
  return output.success ? new TextDecoder().decode(output.stdout).trim() : undefined;
}

/** The commit that the files under `root` are exactly, if there is one. */
async function cleanCommit(root: string): Promise<string | undefined> {
  const changes = await git(root, "status", "--porcelain", "--untracked-files=all");
  return changes === "" ? git(root, "rev-parse", "HEAD") : undefined;
}

/** Where the record of a commit is kept. */
export const recordPath = (root: string, commit: string): string => `${root}/dist/gates/${commit}.json`;

/** Whether every gate has passed on the very files under `root`. */
export async function isProven(root: string): Promise<boolean> {
  const commit = await cleanCommit(root);
  const text = commit && await Deno.readTextFile(recordPath(root, commit)).catch(() => undefined);
  if (!text) return false;
  const record: GateRecord = JSON.parse(text);
  return record.commit === commit &&
    Object.keys(GATES).every((name) => record.gates.some((gate) => gate.name === name && gate.passed));
}

/** Runs every gate through `run` and writes the record. Refuses files that are not one commit, before and after. */
export async function recordGates(root: string, run: (args: string[]) => Promise<boolean>): Promise<GateRecord> {
  const commit = await cleanCommit(root);
  if (!commit) throw new Error("Cannot run the gates: the tree has changes that are not committed");
  const path = recordPath(root, commit);
  await Deno.mkdir(`${root}/dist/gates`, { recursive: true });
  // An earlier pass must not outlive a run that fails or is cut short.
  await Deno.writeTextFile(path, "");
  if (!await run(["task", "-q", "build"])) throw new Error("Cannot run the gates: the build failed");
  const gates: GateRecord["gates"] = [];
  for (const [name, args] of Object.entries(GATES)) {
    const startedAt = Date.now();
    gates.push({ name, passed: await run(args), durationMs: Date.now() - startedAt });
  }
  if (await cleanCommit(root) !== commit) throw new Error("Cannot record the gates: the tree changed while they ran");
  const runtime = `Deno ${Deno.version.deno} on ${Deno.build.target}`;
  const record = { commit, finishedAt: new Date().toISOString(), runtime, gates };
  await Deno.writeTextFile(path, `${JSON.stringify(record, null, 2)}\n`);
  return record;
}
