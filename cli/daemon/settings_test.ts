import assert from "node:assert/strict";
import { daemonSettings } from "./settings.ts";

Deno.test("the limit on agents comes from its flag, its variable, or that variable's old name", () => {
  const agents = (input, env) => daemonSettings({ input, env }).capacity.agent;
  const old = { LOOPS_DAEMON_CONCURRENCY: "1" };
  assert.equal(agents({}, old), 1);
  assert.equal(agents({}, { ...old, LOOPS_DAEMON_AGENT_CONCURRENCY: "2" }), 2);
  assert.equal(agents({ agentConcurrency: "3" }, old), 3);
});
