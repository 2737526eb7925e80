import assert from "node:assert/strict";
import { Deployment } from "../server/deployment.ts";
import { eventually } from "../support/cli.ts";
import { createFlow, sh } from "./files.ts";
import { approval } from "./flow.ts";

Deno.test("a workflow with an approval and a goal runs through a server, on one of two runners", async () => {
  await using deployment = await Deployment.open();
  const { cli } = deployment;
  const { env, app, startRunner } = await deployment.tenant();
  await Promise.all(["one", "two"].map((id) => startRunner(id)));
  const goal = { objective: "Two lines", check: "test $(wc -l < lines) -ge 2" };
  await createFlow(
    cli,
    [
      sh("a", "", 'echo v=7 >> "$LOOPS_OUTPUT"'),
      sh("b", "", "echo line >> lines", { goal }),
      approval("ok", "a b"),
      sh("c", "ok", 'echo "got $V"', { env: { V: "${{ steps.a.outputs.v }}" } }),
    ],
    { maxParallel: 2 },
    { env },
  );
  const running = cli.run(["workflows", "run", "flow", "--idempotency-key", "k"], { env });
  await eventually("the approval", async () => {
    const { steps } = await app.listWorkflowSteps({ id: "flow" }).catch(() => ({ steps: [] }));
    return steps[2]?.status === "waiting";
  });
  await cli.text(["workflows", "approve", "flow", "ok"], { env });
  const { code, stdout, stderr } = await running;
  assert.deepEqual([code, stdout], [0, "got 7\n"], stderr);

  const { steps, events, workflowRun } = await cli.json(["workflows", "inspect", "flow"], { env });
  assert.equal(steps[0].claimedBy, steps[3].claimedBy);
  assert.deepEqual([steps[2].outputs.by, events.at(-1).eventType], ["alice", "succeeded"]);
  assert.equal((await cli.json(["goal", "show", "flow", "--step", "b"], { env })).goal.turn, 2);
  assert.equal(await cli.text(["logs", "flow", "--step", "c"], { env }), "got 7\n");
  const again = await cli.json(["workflows", "run", "flow", "--idempotency-key", "k"], { env });
  assert.equal(again.workflowRun.id, workflowRun.id);
});
