import assert from "node:assert/strict";

/** Part of every planted value, so that a message which repeats one is caught. */
export const SECRET = "hunter2";

/** A valid value for every variable that a role can take or refuse. */
export const VALUES = {
  LOOPS_DATA_DIR: `/data/${SECRET}`,
  HASNA_LOOPS_API_URL: `https://loops.example/${SECRET}`,
  HASNA_LOOPS_API_KEY: `key-${SECRET}`,
  LOOPS_RUNNER_ID: `runner-${SECRET}`,
  HASNA_LOOPS_DATABASE_URL: `postgres://runtime:${SECRET}@db.example/loops`,
  HASNA_LOOPS_AUTH_DATABASE_URL: `postgresql://auth:${SECRET}@db.example/loops?sslmode=verify-full`,
  HASNA_LOOPS_MIGRATOR_DATABASE_URL: `postgres://owner:${SECRET}@db.example/loops`,
  HASNA_LOOPS_API_SIGNING_KEY: `${SECRET}-0123456789abcdef`,
};

const ENDPOINT = ["HASNA_LOOPS_API_URL", "HASNA_LOOPS_API_KEY"];

/** The role matrix: what selects each row, and the variables that it needs and tolerates. */
export const ROWS = {
  embedded_client: { request: { role: "client", authority: "embedded" }, needs: [], allows: ["LOOPS_DATA_DIR"] },
  embedded_daemon: { request: { role: "daemon" }, needs: [], allows: ["LOOPS_DATA_DIR"] },
  remote_client: {
    request: { role: "client", authority: "remote" },
    needs: ENDPOINT,
    allows: ["LOOPS_RUNNER_ID"],
  },
  runner: { request: { role: "runner" }, needs: [...ENDPOINT, "LOOPS_RUNNER_ID"], allows: [] },
  server: {
    request: { role: "server" },
    needs: ["HASNA_LOOPS_DATABASE_URL", "HASNA_LOOPS_AUTH_DATABASE_URL", "HASNA_LOOPS_API_SIGNING_KEY"],
    allows: [],
  },
  admin: {
    request: { role: "admin", options: { operation: "migrate" } },
    needs: ["HASNA_LOOPS_MIGRATOR_DATABASE_URL"],
    allows: ["HASNA_LOOPS_API_SIGNING_KEY"],
  },
};

/** The smallest request that a row accepts, with changes laid over its environment and its other fields. */
export function requestFor(kind, env = {}, fields = {}) {
  const needed = Object.fromEntries(ROWS[kind].needs.map((name) => [name, VALUES[name]]));
  return { transport: "cli", ...ROWS[kind].request, ...fields, env: { HOME: "/home/ada", ...needed, ...env } };
}

/** Asserts exit status 78 with a message that holds each of the words and no planted value. */
export function assertRefused(resolve, ...words) {
  assert.throws(resolve, (error) => {
    assert.deepEqual([error.code, error.exitStatus, error.cause], ["CONFIGURATION_ERROR", 78, undefined]);
    assert.ok(!error.message.includes(SECRET), error.message);
    for (const word of words) assert.ok(error.message.includes(word), `${word} is not in: ${error.message}`);
    return true;
  });
}
