import assert from "node:assert/strict";
import { revokeKey } from "../../adapters/admin/keys.ts";
import { readProcess } from "../../adapters/process/process_table.ts";
import { connectRemote } from "../../adapters/sdk/remote.ts";
import { Cli, eventually } from "../support/cli.ts";
import { startCluster } from "../support/postgres.ts";

export const DAILY = { type: "interval", everyMs: 86_400_000 };
export const shell = (command: string) => ({ type: "command", shell: true, command });
export const isAlive = (pid: number) => readProcess(pid)?.alive === true;

/** What a worker with that many free places for commands says of itself. */
export const workerState = (id: string, command: number) => ({
  id,
  name: id,
  free: { command, agent: 0 },
  holding: [],
});

/** Waits for a job to write its pid to a file. */
export function pidIn(path: string): Promise<number> {
  return eventually(`a pid in ${path}`, () => Deno.readTextFile(path).then(Number, () => 0));
}

/** Calls `work` for each index below `count`, a few at a time. */
export async function inParallel(count: number, work: (index: number) => Promise<unknown>): Promise<void> {
  let next = 0;
  await Promise.all(Array.from({ length: 8 }, async () => {
    while (next < count) await work(next++);
  }));
}

/** Checks that the first attempts of an interval loop cover each slot from its first on, once. */
export function checkEverySlot({ nextRunAt, schedule }, runs): void {
  let expected = Date.parse(nextRunAt);
  const firsts = runs.filter(({ attempt }) => attempt === 1);
  for (const run of firsts.sort((a, b) => Date.parse(a.scheduledFor) - Date.parse(b.scheduledFor))) {
    assert.equal(run.scheduledFor, new Date(expected).toISOString());
    expected += (run.slots ?? 1) * schedule.everyMs;
  }
}

/** A running `loops` process, with all that it has logged. */
export class Role {
  log = "";
  readonly env: Record<string, string>;
  /** Its exit status, once its log is complete. */
  readonly exited: Promise<number>;
  readonly child: Deno.ChildProcess;
  #ended = false;

  constructor(child: Deno.ChildProcess, env = {}) {
    [this.child, this.env] = [child, env];
    const copies = [child.stdout, child.stderr].map(async (stream) => {
      for await (const text of stream.pipeThrough(new TextDecoderStream())) this.log += text;
    });
    this.exited = Promise.all([child.status, ...copies]).then(([{ code }]) => (this.#ended = true, code));
  }

  logged(pattern: RegExp): Promise<RegExpExecArray> {
    return eventually(`${pattern} in the log`, () => {
      assert.ok(!this.#ended || pattern.test(this.log), `It ended without ${pattern}:\n${this.log}`);
      return pattern.exec(this.log);
    });
  }

  stop(...signals: Deno.Signal[]): Promise<number> {
    try {
      for (const signal of signals) this.child.kill(signal);
    } catch {
      // It has ended already.
    }
    return this.exited;
  }
}

/** A fresh PostgreSQL with one server on it, and the means to add tenants, servers and runners. */
export class Deployment {
  readonly cli = new Cli();
  cluster;
  database;
  server;
  readonly #roles: Role[] = [];
  #tenants = 0;

  static async open(options?: Parameters<typeof startCluster>[0]): Promise<Deployment> {
    const deployment = new Deployment();
    Object.assign(deployment.cli.env, { LOOPS_DATA_DIR: undefined });
    deployment.cluster = await startCluster(options);
    deployment.database = await deployment.cluster.createInitializedDatabase();
    deployment.server = await deployment.startServer();
    return deployment;
  }

  start(args: string[], env = {}): Role {
    this.#roles.push(new Role(this.cli.spawn(args, { env }), env));
    return this.#roles.at(-1)!;
  }

  async startServer(port = 0, ...flags: string[]) {
    const server = this.start(["server", "--env-file", this.database.envFile, "--port", String(port), ...flags]);
    const [, url, actualPort] = await server.logged(/Server listening on (http:\/\/127\.0\.0\.1:(\d+))/);
    return Object.assign(server, { url, port: Number(actualPort) });
  }

  connect(apiKey: string, { url } = this.server) {
    return connectRemote({ apiUrl: url, apiKey });
  }

  /** A new tenant, with its admin's application and environment. */
  async tenant() {
    const slug = `tenant-${++this.#tenants}`;
    const id = await this.database.createTenant(slug);
    const key = (principal, role, grant = {}) => this.database.createKey({ tenant: slug, principal, role, ...grant });
    const envOf = (apiKey, { url } = this.server) => ({ HASNA_LOOPS_API_URL: url, HASNA_LOOPS_API_KEY: apiKey });
    const runnerEnv = async (runnerId, grant?, server?) => ({
      ...envOf(await key(runnerId, "worker", grant), server),
      LOOPS_RUNNER_ID: runnerId,
    });
    const adminKey = await key("alice", "admin");
    return {
      id,
      slug,
      key,
      runnerEnv,
      env: envOf(adminKey),
      app: this.connect(adminKey),
      revoke: (token: string) => {
        const claims = Uint8Array.fromBase64(/^hasna_loops_([^.]+)/.exec(token)![1], { alphabet: "base64url" });
        return revokeKey(this.database.migratorDsn, JSON.parse(new TextDecoder().decode(claims)).kid);
      },
      startRunner: async (runnerId: string, { server = this.server, flags = [] } = {}) => {
        const runner = this.start(["runner", ...flags], await runnerEnv(runnerId, {}, server));
        await runner.logged(/is online/);
        return runner;
      },
    };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    // Two signals make a runner stop its jobs at once. The first server, which hears of that, goes last.
    for (const role of this.#roles.toReversed()) await role.stop("SIGTERM", "SIGINT");
    await this.cluster.stop();
    await this.cli[Symbol.asyncDispose]();
  }
}

/** One deployment for all the tests of a file. */
export function sharedDeployment(): () => Deployment {
  let deployment: Deployment;
  Deno.test.beforeAll(async () => void (deployment = await Deployment.open()));
  Deno.test.afterAll(() => deployment?.[Symbol.asyncDispose]());
  return () => deployment;
}
