import type { Provider } from "../../core/agents/providers.ts";
import { DRIVERS } from "./drivers.ts";
import type { AgentEvent } from "./provider.ts";

/** The longest line that is read, in characters. A line with an image in it has a few million. */
export const MAX_LINE_LENGTH = 16_000_000;

/** An event, or a line that is none: `plain` if it is not JSON, `oversized` if it is too long to read. */
export type StreamItem = AgentEvent | { kind: "plain"; text: string } | { kind: "oversized" };

/** Turns a provider's output into events. The result does not depend on how the bytes are split. */
export class EventStream {
  readonly #decoder = new TextDecoder();
  readonly #parse: (line: string) => StreamItem[];
  /** Undefined while the rest of an oversized line is skipped. */
  #line: string | undefined = "";

  constructor(provider: Provider, source: "stdout" | "stderr" = "stdout") {
    const { parser, parseLog = () => [] } = DRIVERS[provider];
    this.#parse = source === "stdout" ? fromJson(parser()) : parseLog;
  }

  /** What the lines that these bytes complete say. Keeps no reference to `bytes`. */
  push(bytes: Uint8Array): StreamItem[] {
    const pieces = this.#decoder.decode(bytes, { stream: true }).split("\n");
    const rest = pieces.pop()!;
    const read = pieces.flatMap((piece) => this.#finishLine(piece));
    this.#append(rest);
    return read;
  }

  /** What a last line without a line break says. */
  end(): StreamItem[] {
    return this.#finishLine(this.#decoder.decode());
  }

  #append(text: string): void {
    if (this.#line === undefined) return;
    this.#line = this.#line.length + text.length > MAX_LINE_LENGTH ? undefined : this.#line + text;
  }

  #finishLine(rest: string): StreamItem[] {
    this.#append(rest);
    const text = this.#line?.trim();
    this.#line = "";
    if (text === undefined) return [{ kind: "oversized" }];
    return text ? this.#parse(text) : [];
  }
}

function fromJson(parse: (line: unknown) => AgentEvent[]): (text: string) => StreamItem[] {
  return (text) => {
    if (!text.startsWith("{")) return [{ kind: "plain", text }];
    let value: unknown;
    try {
      value = JSON.parse(text);
    } catch {
      return [{ kind: "plain", text }];
    }
    return parse(value);
  };
}
