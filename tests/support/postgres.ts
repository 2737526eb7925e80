import { init } from "../../adapters/admin/init.ts";
import { createKey } from "../../adapters/admin/keys.ts";
import { createTenant } from "../../adapters/admin/tenants.ts";
import { readEnvFile } from "../../adapters/process/env_file.ts";
import { openPool } from "../../adapters/store/postgres/pool.ts";
import { VARIABLES } from "../../core/roles/variables.ts";
import type { KeyRequest } from "../../core/tenancy/mint.ts";

const DEBIAN_DIR = "/usr/lib/postgresql";
const INSTALL = "apt-get update && apt-get install -y postgresql";
const NOBODY = 65534;
const isRoot = Deno.uid() === 0;

async function run(program: string, args: string[], options: Deno.CommandOptions = {}): Promise<void> {
  const { success, stdout, stderr } = await new Deno.Command(program, { args, ...options }).output();
  if (!success) throw new Error(`${program} failed: ${await new Blob([stdout, stderr]).text()}`);
}

function exists(path: string): boolean {
  try {
    return Boolean(Deno.statSync(path));
  } catch {
    return false;
  }
}

function findBinDir(): string | undefined {
  const debian = exists(DEBIAN_DIR) ? [...Deno.readDirSync(DEBIAN_DIR)].map(({ name }) => name) : [];
  return [
    ...Deno.env.get("PATH")?.split(":") ?? [],
    ...debian.sort((a, b) => Number(b) - Number(a)).map((version) => `${DEBIAN_DIR}/${version}/bin`),
  ].find((dir) => exists(`${dir}/initdb`) && exists(`${dir}/pg_ctl`));
}

/** The directory of PostgreSQL's programs. As root, installs them if there are none. */
export async function postgresBinDir(): Promise<string> {
  const dir = Deno.env.get("LOOPS_TEST_PG_BIN") || findBinDir();
  if (dir) return dir;
  if (!isRoot) throw new Error(`The tests need PostgreSQL. Install it with: sudo sh -c '${INSTALL}'`);
  // Test files run in parallel, and apt does not wait for itself.
  await run("flock", ["/run/lock/loops-test-apt", "sh", "-c", INSTALL], { env: { DEBIAN_FRONTEND: "noninteractive" } });
  return findBinDir()!;
}

/** Runs SQL on a connection of its own, and returns the rows. */
export async function query(dsn: string, sql: string, params: unknown[] = []) {
  await using pool = openPool(dsn, { max: 1 });
  return [...await pool.unsafe(sql, params as never[])];
}

/** A disposable PostgreSQL on loopback, which `stop` or `await using` removes. */
export class Cluster {
  readonly #bin: string;
  readonly #dir: string;
  readonly #durable: boolean;
  readonly #password = crypto.randomUUID();
  /** Removes the cluster when its stdin closes, which also happens if this process is killed. */
  readonly #janitor: Deno.ChildProcess;
  #port = 0;
  #databases = 0;
  #stopped?: Promise<unknown>;

  constructor(bin: string, durable: boolean) {
    this.#bin = bin;
    this.#durable = durable;
    this.#dir = Deno.makeTempDirSync({ prefix: "loops-postgres-" });
    if (isRoot) Deno.chownSync(this.#dir, NOBODY, NOBODY);
    this.#janitor = new Deno.Command("/bin/sh", {
      args: ["-c", 'read _; "$0/pg_ctl" -D "$1/data" -m immediate stop; rm -rf "$1"', bin, this.#dir],
      ...this.#identity(),
      detached: true,
      stdin: "piped",
      stdout: "null",
      stderr: "null",
    }).spawn();
    this.#janitor.unref();
  }

  get superuserDsn(): string {
    return this.dsn("postgres", "postgres");
  }

  /** The DSN of a login that `createLogin` made, or of `postgres` or `owner`. */
  dsn(login: string, database: string): string {
    return `postgres://${login}:${this.#password}@127.0.0.1:${this.#port}/${database}`;
  }

  /** Makes the cluster and starts it. `startCluster` calls this. */
  async create(): Promise<void> {
    await Deno.writeTextFile(`${this.#dir}/password`, this.#password, { mode: 0o644 });
    await this.#run(
      "initdb",
      "-U",
      "postgres",
      "--pwfile=password",
      "-A",
      "scram-sha-256",
      "-E",
      "UTF8",
      "--no-locale",
      "-N",
    );
    // Another process may take the port between the look and the start.
    for (let triesLeft = 3;; triesLeft--) {
      const probe = Deno.listen({ hostname: "127.0.0.1", port: 0 });
      this.#port = probe.addr.port;
      probe.close();
      try {
        await this.start();
        break;
      } catch (error) {
        if (triesLeft === 0) throw new Error(await Deno.readTextFile(`${this.#dir}/log`), { cause: error });
      }
    }
    await this.createLogin("owner", "CREATEROLE");
  }

  /** Starts the server again after `halt`, on the same port. */
  start(): Promise<void> {
    const quick = this.#durable ? "" : "-c fsync=off -c shared_buffers=32MB";
    const settings = `-p ${this.#port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= ${quick}`;
    return this.#run("pg_ctl", "start", "-l", "log", "-o", settings);
  }

  /** Stops the server and keeps its data. `immediate` is a crash. */
  halt(mode: "fast" | "immediate" = "fast"): Promise<void> {
    return this.#run("pg_ctl", "stop", "-m", mode);
  }

  async restart(mode: "fast" | "immediate" = "fast"): Promise<void> {
    await this.halt(mode);
    await this.start();
  }

  async createLogin(name: string, attributes = ""): Promise<void> {
    await query(this.superuserDsn, `CREATE ROLE ${name} LOGIN PASSWORD '${this.#password}' ${attributes}`);
  }

  /** An empty database. Its owner has CREATEROLE and is no superuser, as on a managed service. */
  async createDatabase({ owner = "owner", options = "" } = {}) {
    const name = `db${++this.#databases}`;
    await query(this.superuserDsn, `CREATE DATABASE ${name} OWNER ${owner} ${options}`);
    return {
      name,
      migratorDsn: this.dsn(owner, name),
      superuserDsn: this.dsn("postgres", name),
      /** A free path, for `init`. */
      envFile: `${this.#dir}/${name}.env`,
    };
  }

  async createInitializedDatabase(options?: Parameters<Cluster["createDatabase"]>[0]) {
    const database = await this.createDatabase(options);
    const { migratorDsn, envFile } = database;
    await init(migratorDsn, { envFile });
    const serverEnv = await readEnvFile(envFile);
    const signingKey = serverEnv[VARIABLES.signingKey]!;
    return {
      ...database,
      runtimeDsn: serverEnv[VARIABLES.runtimeDsn]!,
      authDsn: serverEnv[VARIABLES.authDsn]!,
      signingKey,
      serverEnv,
      /** Resolves to the tenant's id. */
      createTenant: async (slug: string) => (await createTenant(migratorDsn, slug)).id,
      /** `tenant` is a slug. Resolves to the key. */
      createKey: async (request: KeyRequest & { tenant: string }) =>
        (await createKey(migratorDsn, signingKey, request)).key,
    };
  }

  async stop(): Promise<void> {
    this.#janitor.ref();
    await (this.#stopped ??= Promise.all([this.#janitor.stdin.close(), this.#janitor.status]));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.stop();
  }

  /** PostgreSQL refuses to run as root. */
  #identity(): Deno.CommandOptions {
    return {
      cwd: this.#dir,
      clearEnv: true,
      env: { PATH: "/usr/bin:/bin" },
      ...isRoot && { uid: NOBODY, gid: NOBODY },
    };
  }

  #run(program: string, ...args: string[]): Promise<void> {
    return run(`${this.#bin}/${program}`, ["-D", `${this.#dir}/data`, ...args], this.#identity());
  }
}

/** Starts a cluster. Only with `fsync` does it flush to disk, as a benchmark must. */
export async function startCluster({ fsync = false } = {}): Promise<Cluster> {
  const cluster = new Cluster(await postgresBinDir(), fsync);
  try {
    await cluster.create();
    return cluster;
  } catch (error) {
    await cluster.stop();
    throw error;
  }
}
