import { PROVIDERS } from "../../../core/agents/providers.ts";
import type { OutputOf } from "../../../core/capabilities.ts";
import { decodeChunk } from "../../../core/output/wire.ts";
import { createRenderer, type Renderer } from "../../agents/render.ts";

export interface LogLine {
  number: number;
  kind: "stdout" | "stderr" | "tool" | "note";
  text: string;
}

/** A run's output as lines. An agent's events become lines for people, unless it is `raw`. */
export class Transcript {
  readonly lines: LogLine[] = [];
  offset = 0;
  complete = false;
  readonly #raw: boolean;
  readonly #decoders = { stdout: new TextDecoder(), stderr: new TextDecoder() };
  /** Each stream's line that has no line break yet. */
  #open: Partial<Record<LogLine["kind"], LogLine>> = {};
  #renderer?: Renderer;

  constructor(raw: boolean) {
    this.#raw = raw;
  }

  /** Takes the page that was read from `offset`. */
  add({ run, chunks, nextOffset, complete }: OutputOf<"readOutput">): void {
    if (this.complete) return;
    const provider = PROVIDERS.find((name) => name === run.provider);
    if (provider && !this.#raw) this.#renderer ??= createRenderer(provider);
    for (const { stream, bytes, offset } of chunks.map(decodeChunk)) {
      this.#skipTo(offset);
      if (this.#renderer && stream === "stdout") this.#addEvents(this.#renderer.push(bytes));
      else this.#addText(stream, this.#decoders[stream].decode(bytes, { stream: true }));
      this.offset += bytes.length;
    }
    this.#skipTo(nextOffset);
    this.complete = complete;
    if (complete) this.#addEvents(this.#renderer?.end() ?? []);
  }

  #push(kind: LogLine["kind"], text: string): LogLine {
    const line = { number: this.lines.length + 1, kind, text };
    this.lines.push(line);
    return line;
  }

  #skipTo(offset: number): void {
    if (offset <= this.offset) return;
    this.#push("note", `${offset - this.offset} bytes omitted`);
    this.#open = {};
    this.offset = offset;
  }

  #addEvents(texts: string[]): void {
    for (const text of texts) this.#push(text.startsWith("> ") ? "tool" : "stdout", text);
  }

  #addText(stream: "stdout" | "stderr", text: string): void {
    const pieces = text.split("\n");
    for (const [index, piece] of pieces.entries()) {
      const ended = index < pieces.length - 1;
      if (piece || ended) (this.#open[stream] ??= this.#push(stream, "")).text += piece;
      if (ended) this.#open[stream] = undefined;
    }
  }
}
