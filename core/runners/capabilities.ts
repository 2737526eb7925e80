import * as z from "zod/mini";
import { capability } from "../capability.ts";
import { decide } from "../decide.ts";
import { LoopsError, quote } from "../errors.ts";
import { integer, iso, list, text } from "../fields.ts";
import { LANES } from "../loops/target.ts";
import { put } from "../records.ts";
import { MAX_LANE_CAPACITY } from "../work/protocol.ts";
import { isOnline, type Runner, withPresence } from "./runner.ts";

const capacitySchema = () => z.record(z.enum(LANES), integer(0, MAX_LANE_CAPACITY));

const runnerSchema = () =>
  z.object({
    id: z.string(),
    hostname: z.string(),
    labels: z.array(z.string()),
    claimScope: z.enum(["fleet", "bound"]),
    capacity: capacitySchema(),
    online: z.boolean(),
    lastSeenAt: z.string(),
  });

function runnerView(runner: Runner, now: number): z.output<ReturnType<typeof runnerSchema>> {
  const { id, hostname, labels, claimScope, capacity, lastSeenAt } = runner;
  return {
    id,
    hostname,
    labels: [...labels],
    claimScope,
    capacity,
    online: isOnline(runner, now),
    lastSeenAt: iso(lastSeenAt),
  };
}

export const announceRunner = capability({
  summary: "Say that a runner is online, or leaving; refuses an id, label or claim scope that its key does not grant",
  access: "runner",
  route: "POST /v1/runners/announce",
  input: () =>
    z.strictObject({
      runnerId: text(200, 1),
      /** Tells apart the processes that share a runner's id. */
      processId: z.optional(text(200, 1)),
      hostname: text(300, 1),
      capacity: capacitySchema(),
      labels: z.optional(list(text(64, 1), 100)),
      claimScope: z.optional(z.enum(["fleet", "bound"])),
      leaving: z.optional(z.boolean()),
    }),
  output: () => z.object({ runner: runnerSchema() }),
  handler(context, { runnerId, processId, hostname, capacity, leaving, ...asked }) {
    const { id, runner: grant } = context.actor;
    const refuse = (cause: string) =>
      new LoopsError("RUNNER_IDENTITY_MISMATCH", `Cannot act as runner ${quote(runnerId)}: ${cause}`);
    if (!grant) throw refuse("the caller has no runner key");
    if (runnerId !== id) throw refuse(`the key belongs to ${quote(id)}`);
    const { labels = grant.labels, claimScope = grant.claimScope } = asked;
    const foreign = labels.find((label) => !grant.labels.includes(label));
    if (foreign) throw refuse(`its key does not grant the label ${quote(foreign)}`);
    if (claimScope === "fleet" && grant.claimScope === "bound") {
      throw refuse("its key grants only the claim scope bound");
    }
    return decide({ ...context, requestKey: undefined }, async (store, now) => {
      const { record, damagedVersion = 0 } = await store.lookUp("runners", id);
      const version = (record?.version ?? damagedVersion) + 1;
      const presence = { processId, hostname, labels, claimScope, capacity, lastSeenAt: now };
      const runner = { id, version, ...withPresence(record, presence, leaving) };
      return { changes: [put("runners", runner)], answer: { runner: runnerView(runner, now) } };
    });
  },
});

export const listRunners = capability({
  summary: "List the runners that have connected, and whether each is online",
  access: "read",
  route: "GET /v1/runners",
  input: () => z.strictObject({}),
  output: () => z.object({ runners: z.array(runnerSchema()) }),
  handler: async ({ store, clock }) => ({
    runners: (await store.all("runners")).map((runner) => runnerView(runner, clock.now())),
  }),
});
