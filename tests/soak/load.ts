import assert from "node:assert/strict";
import type { Cli } from "../support/cli.ts";

const step = (id: string, command: string, ...dependsOn: string[]) => ({
  id,
  dependsOn,
  target: { type: "command", shell: true, command },
});

const WORKFLOW = {
  name: "diamond",
  steps: [
    step("first", 'echo value=1 >>"$LOOPS_OUTPUT"'),
    step("left", "seq 100", "first"),
    step("right", "sleep 0.1", "first"),
    step("last", "echo done", "left", "right"),
  ],
};

/** Each loop's flags, and the status that shows it did its part. */
const LOOPS: Record<string, [status: string, ...flags: string[]]> = {
  quick: ["succeeded", "--every", "250ms", "--cmd", "echo quick"],
  chatty: ["succeeded", "--every", "2s", "--keep", "20", "--cmd", "seq 20000; echo warning >&2"],
  failing: ["failed", "--every", "3s", "--attempts", "2", "--retry-delay", "100ms", "--cmd", "exit 1"],
  hanging: ["timed_out", "--every", "3s", "--timeout", "300ms", "--cmd", "sleep 60 & sleep 60"],
  replaced: ["cancelled", "--every", "4s", "--overlap", "replace", "--cmd", "sleep 60"],
  missing: ["failed", "--every", "5s", "--no-shell", "--cmd", "/no/such/program"],
  dripping: ["succeeded", "--every", "4s", "--cmd", "for n in 1 2 3 4 5 6; do echo $n; sleep 0.5; done"],
};

/** A light, mixed load on the store or server that `env` names. */
export class Load {
  follows = 0;

  constructor(readonly cli: Cli, readonly env: Record<string, string> = {}) {}

  async start(): Promise<void> {
    const { cli, env } = this;
    await cli.text(["workflows", "create", "-"], { env, stdin: JSON.stringify(WORKFLOW) });
    await cli.text(["create", "workflow", "flow", "--workflow", WORKFLOW.name, "--every", "3s"], { env });
    for (const [name, [, ...flags]] of Object.entries(LOOPS)) {
      await cli.text(["create", "command", name, ...flags], { env });
    }
  }

  /** Follows a run's output. Every second follower dies on the way, and leaves its long poll behind. */
  async follow(): Promise<void> {
    const follower = this.cli.spawn(["logs", "dripping", "-f"], { env: this.env });
    const dies = this.follows++ % 2 === 1;
    for await (const _ of follower.stdout) if (dies) await Promise.try(() => follower.kill("SIGKILL")).catch(() => {});
    const errors = await new Response(follower.stderr).text();
    assert.ok((await follower.status).success || dies, errors);
  }

  /** Counts each loop's runs that ended as they should. An idle process is flat too, so none is a fault. */
  async count(app): Promise<Record<string, number>> {
    const counts = {};
    for (const [loopId, [status]] of Object.entries({ ...LOOPS, flow: ["succeeded"] })) {
      counts[loopId] = (await app.countRuns({ loopId, status })).count;
      assert.ok(counts[loopId] > 0, `${loopId} has no ${status} run`);
    }
    return { ...counts, follows: this.follows };
  }
}
