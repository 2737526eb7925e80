import assert from "node:assert/strict";
import * as fc from "fast-check";
import { DAY } from "../support/fake_clock.ts";
import { withScenario } from "../support/scenario.ts";
import { sqliteFactory } from "../support/stores.ts";
import { Flow, step } from "./flow.ts";

const plan = fc.record({
  needs: fc.uniqueArray(fc.nat(7), { maxLength: 3 }),
  exitCode: fc.constantFrom(0, 0, 0, 1, 12),
  when: fc.constantFrom("success", "success", "success", "failure", "always"),
});

/** Runs a graph whose failures are all passed over, so that its outcome does not depend on timing. */
async function outcomeOf(plans, maxParallel: number, picks: number[], crashAt?: number) {
  let outcome;
  await withScenario(sqliteFactory, async (s) => {
    const steps = plans.map(({ needs, when }, at) => {
      const earlier = needs.filter((other) => other < at).map((other) => `s${other}`);
      const rules = { when: earlier.length > 0 ? when : "success", continueOnFailure: true, blockedExitCodes: [12] };
      return step(`s${at}`, earlier.join(" "), rules);
    });
    const flow = await Flow.schedule(s, steps.toReversed(), { maxAttempts: 2 }, { maxParallel });
    const results = Object.fromEntries(plans.map(({ exitCode }, at) => [`s${at}`, { exitCode }]));
    const finished: string[] = [];
    for (let turn = 0; flow.running.length > 0; turn++) {
      assert.ok(flow.running.length <= maxParallel);
      if (turn === crashAt) {
        await flow.crash();
        // The handlers of the broken run go first.
        await (await flow.claim()).drain(results);
        s.clock.set(DAY);
        await flow.claim();
        continue;
      }
      const id = flow.running[picks[turn % picks.length] % flow.running.length];
      assert.ok(!finished.includes(id), `${id} ran again`);
      finished.push(id);
      await flow.finish(id, results[id]);
    }
    assert.equal((await flow.run()).status, "succeeded");
    outcome = (await flow.steps()).map(({ stepId, status, exitCode }) => `${stepId} ${status} ${exitCode}`);
  });
  return outcome;
}

Deno.test("any graph ends the same in parallel and through a crash, with no finished step run again", async () => {
  const inputs = [fc.array(plan, { minLength: 1, maxLength: 8 }), fc.integer({ min: 1, max: 4 })] as const;
  await fc.assert(
    fc.asyncProperty(
      ...inputs,
      fc.array(fc.nat(3), { minLength: 1 }),
      fc.nat(5),
      async (plans, width, picks, crashAt) => {
        assert.deepEqual(await outcomeOf(plans, width, picks, crashAt), await outcomeOf(plans, 1, [0]));
      },
    ),
    { seed: 4, numRuns: 30 },
  );
});
