import assert from "node:assert/strict";
import { type AgentJob, executeAgent } from "../../../adapters/agents/execute.ts";
import { runProcess } from "../../../adapters/process/run.ts";
import { agentOutcomeSchema, type Usage } from "../../../core/agents/outcome.ts";
import type { AgentSettings } from "../../../core/agents/target.ts";

/** The variables of a job that runs only the system's programs. */
const BARE_ENV = { PATH: "/usr/bin:/bin" };

/** Settings with the defaults that a test does not care about. */
export function settingsOf(settings: Partial<AgentSettings>): AgentSettings {
  const model = settings.provider === "opencode" ? "mock/m" : undefined;
  return { provider: "claude", prompt: "Do the task.", model, timeoutMs: null, ...settings };
}

/** Runs an agent, by default as a real process, and checks that the outcome is one that the scheduler accepts. */
export async function runAgent(settings: Partial<AgentSettings>, job: Partial<AgentJob> = {}) {
  const runId = job.runId ?? crypto.randomUUID().replaceAll("-", "");
  const usages: Usage[] = [];
  let output = "";
  const result = await executeAgent({
    settings: settingsOf(settings),
    runId,
    loopName: "Nightly fix",
    env: BARE_ENV,
    stateDir: "/dev/null",
    onUsage: (usage) => usages.push(usage),
    run: ({ onStdout, onStderr, signal, ...command }) =>
      runProcess({
        ...command,
        env: { ...command.env, LOOPS_RUN_ID: runId },
        runId,
        signal: signal!,
        timeoutMs: 180_000,
        onStart() {},
        onOutput(stream, bytes) {
          output += new TextDecoder().decode(bytes);
          (stream === "stdout" ? onStdout : onStderr)?.(bytes);
        },
      }),
    ...job,
  });
  assert.ifError(agentOutcomeSchema().safeParse(result.agent).error);
  return { ...result, usages, output };
}

/** A directory that is removed at the end of its scope. */
export function tempDirectory(): { path: string } & Disposable {
  const path = Deno.realPathSync(Deno.makeTempDirSync());
  return { path, [Symbol.dispose]: () => Deno.removeSync(path, { recursive: true }) };
}

/** Puts a shell script on a `PATH` of its own, and returns the variables that find it. */
export function standIn(directory: string, name: string, script: string): Record<string, string> {
  Deno.mkdirSync(`${directory}/bin`, { recursive: true });
  Deno.writeTextFileSync(`${directory}/bin/${name}`, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return { PATH: `${directory}/bin:${BARE_ENV.PATH}` };
}

/** Runs git without the machine's configuration. */
export function git(cwd: string, ...args: string[]): string {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  const options = { args: [...identity, ...args], cwd, clearEnv: true, env: BARE_ENV };
  const { success, stdout, stderr } = new Deno.Command("git", options).outputSync();
  assert.ok(success, new TextDecoder().decode(stderr));
  return new TextDecoder().decode(stdout).trim();
}

/** Makes a repository with one commit, and returns its path. */
export function makeRepository(parent: string): string {
  const path = `${parent}/my repo`;
  Deno.mkdirSync(`${path}/src`, { recursive: true });
  Deno.writeTextFileSync(`${path}/src/a.txt`, "a\n");
  Deno.writeTextFileSync(`${path}/.gitignore`, "out/\n");
  git(path, "init", "-q", "-b", "main");
  git(path, "add", ".");
  git(path, "commit", "-qm", "Start");
  return path;
}
