import type { LoopsApplication } from "../../core/application.ts";
import { invalid, messageOf, quote } from "../../core/errors.ts";
import { MAX_LOOPS_SHOWN } from "../../core/overview/selection.ts";
import { type LoopStanding, STANDINGS } from "../../core/overview/standing.ts";
import type { Answer, Call, Line } from "../command.ts";
import { interruptible } from "../signals.ts";
import { renderLines, writeBytes } from "../terminal/write.ts";
import { fitted, frame, HEAD_LINES, type Overview } from "./screen.ts";

const REFRESH_MS = 1000;
const RUNS_SHOWN = 12;
const ENTER_SCREEN = "\x1b[?1049h\x1b[?25l";
const LEAVE_SCREEN = "\x1b[?25h\x1b[?1049l";
const QUIT_KEYS = ["q", "\x03", "\x04"];
const PAGE_KEYS: Record<string, number> = { n: 1, " ": 1, "\x1b[6~": 1, p: -1, "\x1b[5~": -1 };

type Filter = { search?: string; standing?: LoopStanding };

const write = (text: string) => writeBytes("stdout", new TextEncoder().encode(text), true);

/** A terminal that was never given a size reports zero. */
function screenSize(): { columns: number; pageRows: number } {
  const { columns, rows } = Deno.consoleSize();
  return { columns: columns || 80, pageRows: Math.min(Math.max((rows || 24) - HEAD_LINES - 1, 1), MAX_LOOPS_SHOWN) };
}

/** The table on the terminal's second screen. */
class LiveTable {
  readonly #app: LoopsApplication;
  readonly #filter: Filter;
  #overview: Overview;
  #offset = 0;
  #fault?: string;
  #stopped = false;
  #wake = (): void => {};

  constructor(app: LoopsApplication, filter: Filter, first: Overview) {
    [this.#app, this.#filter, this.#overview] = [app, filter, first];
  }

  stop(): void {
    this.#stopped = true;
    this.#wake();
  }

  press(key: string): void {
    if (QUIT_KEYS.includes(key)) return this.stop();
    const offset = this.#offset + (PAGE_KEYS[key] ?? 0) * screenSize().pageRows;
    if (offset < this.#overview.total) this.#offset = Math.max(0, offset);
    if (key === "f") {
      this.#filter.standing = STANDINGS[STANDINGS.indexOf(this.#filter.standing!) + 1];
      this.#offset = 0;
    }
    this.#wake();
  }

  async run(): Promise<void> {
    while (!this.#stopped) {
      const { promise: woken, resolve } = Promise.withResolvers<void>();
      this.#wake = resolve;
      // A server that hangs must not hold up a key.
      await Promise.race([this.#refresh(), woken]);
      await this.#draw();
      const timer = setTimeout(resolve, REFRESH_MS);
      await woken;
      clearTimeout(timer);
    }
  }

  async #refresh(): Promise<void> {
    try {
      const page = { limit: screenSize().pageRows, offset: this.#offset, runs: RUNS_SHOWN };
      this.#overview = await this.#app.getOverview({ ...this.#filter, ...page });
      this.#fault = undefined;
      if (this.#offset >= this.#overview.total) this.#offset = 0;
    } catch (error) {
      this.#fault = messageOf(error);
    }
  }

  #draw(): Promise<boolean> {
    const { columns, pageRows } = screenSize();
    const { loops, total } = this.#overview;
    const shown = `${Math.min(this.#offset + 1, total)}-${this.#offset + loops.length} of ${total}`;
    const keys = `${shown} ${this.#filter.standing ?? "loops"}   n next  p previous  f filter  q quit`;
    const foot: Line = [this.#fault ? { text: this.#fault, style: "red" } : { text: keys, style: "dim" }];
    const lines = [...frame(this.#overview).slice(0, HEAD_LINES + pageRows), foot];
    const rendered = renderLines(lines.map((line) => fitted(line, columns - 1)));
    return write(`\x1b[H${rendered.join("\x1b[K\r\n")}\x1b[J`);
  }
}

async function watch(table: LiveTable): Promise<void> {
  const keys = Deno.stdin.isTerminal() ? Deno.stdin.readable.getReader() : undefined;
  if (keys) Deno.stdin.setRaw(true);
  const listen = async () => {
    for (let read; (read = await keys?.read())?.value;) table.press(new TextDecoder().decode(read.value));
  };
  listen().catch(() => table.stop());
  await write(ENTER_SCREEN);
  try {
    await interruptible(() => table.stop(), () => table.run());
  } finally {
    await write(LEAVE_SCREEN);
    if (keys) Deno.stdin.setRaw(false);
    await keys?.cancel();
  }
}

/** `loops top` */
export async function top(call: Call<{ search?: string; only?: string; once?: boolean }>): Promise<Answer | void> {
  const { search, only, once } = call.input;
  const standing = STANDINGS.find((name) => name === only?.toLowerCase());
  if (only !== undefined && !standing) {
    throw invalid(`--only: Cannot use ${quote(only)}: choose from ${STANDINGS.join(", ")}`);
  }
  const { app } = await call.connect();
  const overview = await app.getOverview({ search, standing, limit: MAX_LOOPS_SHOWN, runs: RUNS_SHOWN });
  if (!once && !call.json && Deno.stdout.isTerminal() && call.env.TERM !== "dumb") {
    return await watch(new LiveTable(app, { search, standing }, overview));
  }
  const more = overview.total - overview.loops.length;
  return { json: overview, text: () => [...frame(overview), ...more > 0 ? [`and ${more} more`] : []] };
}
