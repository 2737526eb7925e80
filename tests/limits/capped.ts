import { serveApi } from "../support/api_serve.ts";
import { Cli, type CliOptions, LOOPS_BIN } from "../support/cli.ts";

const MEMORY_KIB = 1.5 * 1024 * 1024;
/** Processor time does not grow with the machine's load. A quadratic pass over a large input needs many times this. */
const CPU_SECONDS = 20;

/** How an attempt ended. A crash, a kill or a 5xx throws instead. */
export interface Outcome {
  accepted: boolean;
  message?: string;
  answer?;
}

/** The executable under caps on memory and processor time, past which the system ends it. */
export class Capped extends Cli {
  #server;
  #names = 0;

  override spawn(args: string[], options: CliOptions = {}) {
    const script = `ulimit -c 0 && ulimit -d ${MEMORY_KIB} && ulimit -t ${CPU_SECONDS} && exec "$0" "$@"`;
    return super.spawn(["-c", script, LOOPS_BIN, ...args], { ...options, program: "/bin/sh" });
  }

  /** A name that nothing has yet. */
  name(): string {
    return `name-${++this.#names}`;
  }

  /** Writes a file, as JSON unless `content` is text, and returns its path. */
  file(content): string {
    const path = `${this.dir}/${this.name()}`;
    Deno.writeTextFileSync(path, typeof content === "string" ? content : JSON.stringify(content), { mode: 0o600 });
    return path;
  }

  /** Runs `loops ARGS`. */
  async loops(args: string[], options?: CliOptions): Promise<Outcome> {
    const { code, stdout, stderr } = await this.run(["--json", ...args], options);
    if (code > 128 || stdout === "") throw new Error(`It ended with ${code}: ${stderr.slice(0, 500)}`);
    const answer = JSON.parse(stdout);
    if (answer.error?.code === "ERROR") throw new Error(answer.error.message);
    return { accepted: code === 0, message: answer.error?.message ?? answer.error, answer };
  }

  /** Sends `METHOD /path` to `loops api serve`, with `body` as JSON unless it is text. */
  async http(line: string, body?, headers = {}): Promise<Outcome> {
    const { url, token, stderr } = this.#server ??= await serveApi(this);
    const [method, path] = line.split(" ");
    const response = await fetch(url + path, {
      method,
      headers: { "x-api-key": token, "content-type": "application/json", ...headers },
      body: typeof body === "string" ? body : JSON.stringify(body),
    }).catch(async (error) => {
      await this.stopServer();
      throw new Error(`The server is gone: ${error.message} ${(await stderr).slice(0, 500)}`);
    });
    const answer = await response.json();
    if (response.status >= 500) throw new Error(answer.message);
    return { accepted: response.ok, message: answer.message, answer };
  }

  /** The next request starts another, with its time unspent. */
  async stopServer(): Promise<void> {
    const { child, stderr } = this.#server ?? {};
    this.#server = undefined;
    if (!child) return;
    if (!await Promise.race([child.status, undefined])) child.kill("SIGKILL");
    await Promise.all([child.status, stderr]);
  }

  override async [Symbol.asyncDispose](): Promise<void> {
    await this.stopServer();
    await super[Symbol.asyncDispose]();
  }
}
