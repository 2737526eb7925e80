import assert from "node:assert/strict";
import { ROOT } from "../../packaging/sources.ts";

/** Runs a program to its end. */
export async function attempt(program: string, args: string[], options: Deno.CommandOptions = {}) {
  const { code, stdout, stderr } = await new Deno.Command(program, { args, ...options }).output();
  return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
}

/** Runs a program that must succeed, and returns its stdout. */
export async function succeed(program: string, args: string[], options?: Deno.CommandOptions): Promise<string> {
  const { code, stdout, stderr } = await attempt(program, args, options);
  assert.equal(code, 0, `${program} ${args.join(" ").slice(0, 200)}\n${stdout}${stderr}`);
  return stdout;
}

/** Runs a script in packaging/ on the bundles that are built already. */
export function packaging(script: string, args: string[] = [], env = {}): Promise<string> {
  return succeed(Deno.execPath(), ["run", "-A", "-q", `packaging/${script}`, ...args], { cwd: ROOT, env });
}

/** Runs the artifact suite on an executable. */
export async function runSuite(executable: string): Promise<void> {
  const args = ["test", "-A", "--no-check", "tests/artifact/suite.ts"];
  const report = await succeed(Deno.execPath(), args, { cwd: ROOT, env: { LOOPS_BIN: executable, NO_COLOR: "1" } });
  assert.match(report, /^ok \| [1-9]\d* passed/m);
}

/** The sorted names in a directory. */
export const namesIn = (dir: string) => [...Deno.readDirSync(dir)].map(({ name }) => name).sort();
