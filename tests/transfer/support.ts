import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { digestDatabase } from "../../adapters/admin/digest.ts";
import { openEmbedded } from "../../adapters/embedded/open.ts";
import { storePath } from "../../adapters/store/sqlite/open.ts";
import { VARIABLES } from "../../core/roles/variables.ts";
import { Cli } from "../support/cli.ts";

export const RUNNER = "laptop";

/** A machine with an embedded store, and a tenant for it to move to. */
export class Move extends Cli {
  readonly dsn: string;
  readonly slug: string;

  constructor(dsn: string, slug: string) {
    super();
    [this.dsn, this.slug] = [dsn, slug];
  }

  get adminEnv() {
    return { LOOPS_DATA_DIR: undefined, [VARIABLES.migratorDsn]: this.dsn };
  }

  args(...flags: string[]): string[] {
    const machine = flags.includes("--undo") || flags.includes("--machine") ? [] : ["--machine", RUNNER];
    const tenant = flags.includes("--tenant") ? [] : ["--tenant", this.slug];
    return ["admin", "transfer", "--from", this.dataDir, ...tenant, ...machine, ...flags];
  }

  /** Resolves to the exit status and the JSON answer. */
  async transfer(...flags: string[]) {
    const { code, stdout, stderr } = await this.run(this.args("--json", ...flags), { env: this.adminEnv });
    return { code, stderr, ...JSON.parse(stdout) };
  }

  /** Like `transfer`, for one that must succeed. */
  async moved(...flags: string[]) {
    const answer = await this.transfer(...flags);
    assert.equal(answer.code, 0, JSON.stringify(answer.error));
    return answer;
  }

  /** Uses the embedded application, and closes it again. */
  async embedded<T>(work: (app) => Promise<T>): Promise<T> {
    const opened = await openEmbedded({ dataDir: this.dataDir, env: this.env, warn: assert.fail });
    return await work(opened.app).finally(opened.close);
  }

  /** Changes the store behind the back of Loops. */
  sql(statements: string): void {
    using database = new DatabaseSync(storePath(this.dataDir), { enableForeignKeyConstraints: false });
    database.exec(statements);
  }

  /** Every file of the data directory, and every table of the server. */
  async state() {
    const paths = readdirSync(this.dataDir, { recursive: true }).map((name) => `${this.dataDir}/${name}`).sort();
    // A log's index is rebuilt by any reader.
    const files = paths.filter((path) => statSync(path).isFile() && !path.endsWith("-shm"))
      .map((path) => [path, createHash("sha256").update(readFileSync(path)).digest("hex")]);
    return { files, tables: await digestDatabase(this.dsn, {}) };
  }

  /** The lines that jobs have written to a file in the scratch directory. */
  lines(name: string): string[] {
    return readFileSync(`${this.dir}/${name}`, { encoding: "utf8", flag: "a+" }).split("\n").slice(0, -1);
  }
}

/** Adds `count` copies of a real run with its output, spread over the store's loops. */
export function multiplyRuns(dataDir: string, count: number): void {
  using database = new DatabaseSync(storePath(dataDir));
  const id = "format('%012x%020x', 1700000000000 + n * 1000, n)";
  const loopId = "(SELECT id FROM loops WHERE rowid = 1 + n % (SELECT max(rowid) FROM loops))";
  const changed = {
    id,
    run_id: id,
    loop_id: loopId,
    slot_at: "1700000000000 + n * 1000",
    body: `json_set(body, '$.id', ${id}, '$.loopId', ${loopId}, '$.trigger', 'schedule',
      '$.scheduledFor', 1700000000000 + n * 1000)`,
  };
  for (const table of ["runs", "output_chunks"]) {
    const columns = database.prepare("SELECT name FROM pragma_table_info(?)").all(table)
      .map(({ name }) => changed[name as string] ?? name);
    database.exec(`
      WITH RECURSIVE series (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM series WHERE n < ${count}),
        model AS MATERIALIZED (SELECT * FROM ${table} LIMIT 1)
      INSERT INTO ${table} SELECT ${columns} FROM series, model`);
  }
}
