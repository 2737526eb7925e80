import type { LoopsApplication } from "../../core/application.ts";
import { Deployment } from "../server/deployment.ts";
import { remoteEnv, serveApi } from "../support/api_serve.ts";
import { Machine } from "../support/machine.ts";
import { type Bulk, postgresBulk, sqliteBulk } from "./fill.ts";

/** One store, with every way to reach it. */
export interface Site extends AsyncDisposable {
  machine: Machine;
  /** What points the CLI and MCP at the store. */
  env: Record<string, string | undefined>;
  app: LoopsApplication;
  /** The application as the worker `runner` may use it. */
  runner: LoopsApplication;
  /** Only a server has a key for runners. */
  http: { url: string; key: string; runnerKey?: string };
  bulk(): Bulk;
  /** Starts the daemon or a runner, and returns what stops it. */
  startWorker(): Promise<() => Promise<unknown>>;
}

/** Returns what stops it. */
export async function startDaemon(machine: Machine): Promise<() => Promise<unknown>> {
  await machine.startDaemon();
  return () => machine.text(["daemon", "stop"]);
}

export async function embeddedSite(machine = new Machine()): Promise<Site> {
  const app = await machine.app();
  const { url, token } = await serveApi(machine);
  return {
    machine,
    env: {},
    app,
    runner: app,
    http: { url, key: token },
    bulk: () => sqliteBulk(machine.env.LOOPS_DATA_DIR),
    startWorker: () => startDaemon(machine),
    [Symbol.asyncDispose]: () => machine[Symbol.asyncDispose](),
  };
}

export async function serverSite(): Promise<Site> {
  const deployment = await Deployment.open({ fsync: true });
  const tenant = await deployment.tenant();
  const machine = new Machine();
  const http = {
    url: deployment.server.url,
    key: tenant.env.HASNA_LOOPS_API_KEY,
    runnerKey: await tenant.key("runner", "worker"),
  };
  return {
    machine,
    env: remoteEnv(http.url, http.key),
    app: tenant.app,
    runner: deployment.connect(http.runnerKey),
    http,
    bulk: () => postgresBulk(deployment.database.superuserDsn),
    startWorker: () => tenant.startRunner("timed").then((runner) => () => runner.stop("SIGTERM")),
    async [Symbol.asyncDispose]() {
      await machine[Symbol.asyncDispose]();
      await deployment[Symbol.asyncDispose]();
    },
  };
}
