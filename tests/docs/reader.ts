import assert from "node:assert/strict";
import { dirname } from "node:path";
import { Role } from "../server/deployment.ts";
import { Cli, LOOPS_BIN } from "../support/cli.ts";
import { type Cluster, postgresBinDir } from "../support/postgres.ts";
import { Todos } from "../support/todos.ts";
import { linesOf, ROOT } from "./pages.ts";

/** They come first on the `PATH`, so that no example reaches this machine's crontab, services or agents. */
const STAND_INS = {
  claude: `cat >/dev/null; cat '${ROOT}tests/fixtures/agents/claude-success.jsonl'`,
  crontab: `[ "$1" = -r ] || echo '0 2 * * * /srv/bin/dump-db'`,
  systemctl: "",
  launchctl: "",
  loginctl: "",
};

/** The commands that keep a terminal to themselves, each with the port that the manual knows it by. */
const SERVING = [
  { command: /^loops server\b/, port: 8787 },
  { command: /^loops api serve\b/, port: 8788 },
  { command: /^loops ui\b/, port: 8790 },
  { command: /^loops runner --/ },
];

const LOOPBACK = /http:\/\/127\.0\.0\.1:(\d+)/g;

/** Someone who types a page's examples in an empty home, with databases and ports of their own. */
export class Reader {
  /** All that the commands have printed. */
  shown = "";
  readonly #cli = new Cli();
  readonly #todos = new Todos();
  readonly #cluster: () => Promise<Cluster>;
  readonly #terminals: Role[] = [];
  readonly #urls = new Map<number, string>();
  readonly #databases = new Map<string, string>();
  /** Carries the exported variables from one line to the next. */
  readonly #exported = `${this.#todos.directory}/exported`;

  constructor(cluster: () => Promise<Cluster>) {
    this.#cluster = cluster;
    Object.assign(this.#cli.env, { LOOPS_DATA_DIR: undefined });
    Deno.writeTextFileSync(this.#exported, "");
    for (const [name, script] of Object.entries(STAND_INS)) {
      Deno.writeTextFileSync(`${this.#todos.directory}/${name}`, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    }
  }

  save(name: string, text: string): void {
    Deno.writeTextFileSync(`${this.#cli.dir}/${name}`, text);
  }

  /** Runs each line, which must succeed. One that serves gets a new terminal, and is waited for until it is up. */
  async type(script: string): Promise<void> {
    for (const written of linesOf(script)) {
      const line = await this.#localized(written);
      const serving = SERVING.find(({ command }) => command.test(line));
      if (serving) await this.#serve(line.replace(/ &$/, ""), serving.port);
      else {
        const shell = await this.#shell(`. ${this.#exported}\n${line}\nexport -p >${this.#exported}`);
        assert.equal(await shell.exited, 0, `${written}\n${shell.log}`);
        this.shown += shell.log;
      }
    }
  }

  async #serve(line: string, port?: number): Promise<void> {
    const terminal = await this.#shell(`exec ${line}${port ? " --port 0" : ""}`);
    this.#terminals.push(terminal);
    if (port) this.#urls.set(port, (await terminal.logged(new RegExp(LOOPBACK.source)))[0]);
    else await terminal.logged(/is online/);
  }

  /** Each database that a page names is a new one, and each address that of a server that it has started. */
  async #localized(line: string): Promise<string> {
    const [dsn, host] = /postgres:\/\/[^@]+@([^/]+)[^';\s]*/.exec(line) ?? [];
    if (dsn && !this.#databases.has(host)) {
      this.#databases.set(host, (await (await this.#cluster()).createDatabase()).migratorDsn);
    }
    if (dsn) return line.replace(dsn, this.#databases.get(host));
    return line.replace(LOOPBACK, (url, port) => this.#urls.get(Number(port)) ?? assert.fail(`Nothing serves ${url}`));
  }

  async #shell(script: string): Promise<Role> {
    const PATH = [this.#todos.directory, dirname(LOOPS_BIN), await postgresBinDir(), this.#cli.env.PATH].join(":");
    return new Role(this.#cli.spawn(["-eo", "pipefail", "-c", script], { program: "/bin/bash", env: { PATH } }));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const terminal of this.#terminals.toReversed()) await terminal.stop("SIGTERM");
    await this.#cli.run(["daemon", "stop", "--force"]);
    await this.#cli[Symbol.asyncDispose]();
    this.#todos[Symbol.dispose]();
  }
}
