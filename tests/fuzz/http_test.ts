import assert from "node:assert/strict";
import { as, serve, sharedCluster } from "../postgres/support.ts";
import { seedIds } from "../simulation/random.ts";
import { sqliteFactory } from "../support/stores.ts";
import { forSeeds } from "./cases.ts";
import { OPERATIONS } from "./openapi.ts";
import { Session } from "./session.ts";

const SESSIONS = 3;
const ROUNDS = 4;
const cluster = sharedCluster();

/** Fuzzes every operation on new stores. Only those in `refused` may never have succeeded. */
async function fuzzApi(open, refused: string[]) {
  const answered = new Set<string>();
  await forSeeds(SESSIONS, async (random, seed) => {
    using _ids = seedIds(seed);
    const { close, ...parts } = await open(seed);
    const session = new Session(random, answered);
    try {
      await session.open(parts);
      // Backwards, so that runs are decided before the loops that they belong to are stopped.
      for (const operation of OPERATIONS.toReversed()) await session.reach(operation);
      for (let round = 0; round < ROUNDS; round++) {
        for (const operation of OPERATIONS) {
          await session.try(operation);
          if (random.oneIn(15)) await session.work();
        }
      }
    } finally {
      await close?.();
    }
    if (session.faults.length > 0) throw new AggregateError(session.faults);
  });
  const unreached = OPERATIONS.map(({ name }) => name).filter((name) => !answered.has(name));
  assert.deepEqual(unreached, refused, "Give each operation that never succeeded an input in OPENING");
}

Deno.test("SQLite: every HTTP operation answers any input as its schema says", async () => {
  await fuzzApi(async () => {
    const { store, close } = await sqliteFactory();
    return { store, close };
  }, ["announceRunner"]);
});

Deno.test("PostgreSQL: every HTTP operation answers any input as its schema says", async () => {
  await using database = await serve(cluster());
  await fuzzApi(async (seed) => {
    const session = as(await database.createTenant(`seed-${seed}`));
    const { service } = database;
    return { store: service.storeFor(session), audit: service.auditFor(session), tenantId: session.tenantId };
  }, []);
});
