import type { Provider } from "../../core/agents/providers.ts";
import type { AgentEvent } from "./provider.ts";
import { EventStream, type StreamItem } from "./stream.ts";

const MAX_DETAIL_LENGTH = 200;
/** Text that arrives in pieces is shown line by line, or once it is this long. */
const MAX_HELD_LENGTH = 4000;

/** Turns a provider's stored events into lines for people. The lines hold no control characters. */
export interface Renderer {
  push(bytes: Uint8Array): string[];
  end(): string[];
}

function brief(text: string): string {
  const line = text.slice(0, 10 * MAX_DETAIL_LENGTH).trim().replace(/\s+/g, " ");
  return line.length > MAX_DETAIL_LENGTH ? `${line.slice(0, MAX_DETAIL_LENGTH)}…` : line;
}

function ending({ fault, total }: Extract<AgentEvent, { kind: "end" }>): string {
  if (fault) return `Failed: ${fault.message}`;
  if (!total) return "Finished";
  const cost = total.costUsd === undefined ? "" : `, $${total.costUsd.toFixed(4)}`;
  return `Finished: ${total.inputTokens} tokens in, ${total.outputTokens} out${cost}`;
}

function describe(item: StreamItem): string | undefined {
  switch (item.kind) {
    case "text":
      return item.text.trimEnd();
    case "plain":
      return item.text.startsWith("{") ? brief(item.text) : item.text;
    case "tool":
      return `> ${item.name} ${brief(item.detail)}`.trimEnd();
    case "toolEnd":
      return item.error === undefined ? undefined : `  ${item.refused ? "refused" : "failed"}: ${brief(item.error)}`;
    case "retry":
      return `Retrying: ${brief(item.fault.message)}`;
    case "end":
      return ending(item);
    case "oversized":
      return "(an event too long to show)";
  }
}

/** A renderer for one run's standard output. */
export function createRenderer(provider: Provider): Renderer {
  const stream = new EventStream(provider);
  let held = "";
  const release = (length: number): string => {
    const text = held.slice(0, length);
    held = held.slice(length);
    return text;
  };
  const render = (item: StreamItem): string => {
    if (item.kind === "text" && item.delta) {
      held += item.text;
      return release(held.length > MAX_HELD_LENGTH ? held.length : held.lastIndexOf("\n") + 1);
    }
    return [release(held.length), describe(item)].filter(Boolean).join("\n");
  };
  const lines = (texts: string[]): string[] =>
    texts.filter(Boolean).flatMap((text) => text.replace(/\n$/, "").split(/\r?\n/))
      .map((line) => line.replaceAll("\t", "  ").replace(/[\p{Cc}\p{Bidi_Control}]/gu, "\ufffd").toWellFormed());
  return {
    push: (bytes) => lines(stream.push(bytes).map(render)),
    end: () => lines([...stream.end().map(render), release(held.length)]),
  };
}
