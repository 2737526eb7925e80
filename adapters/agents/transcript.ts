import type { Usage } from "../../core/agents/outcome.ts";
import { classOf } from "./classify.ts";
import type { AgentEvent, Fault } from "./provider.ts";
import type { StreamItem } from "./stream.ts";

/** Well above what is stored, so that a secret at the cut is still whole when it is scrubbed. */
const MAX_TEXT_LENGTH = 200_000;

/** The usage of a run that never reached the model. */
export const NO_USAGE: Usage = { inputTokens: 0, outputTokens: 0 };

function plus(a: Usage, b: Usage): Usage {
  const sum = { inputTokens: a.inputTokens + b.inputTokens, outputTokens: a.outputTokens + b.outputTokens };
  return (a.costUsd ?? b.costUsd) === undefined ? sum : { ...sum, costUsd: (a.costUsd ?? 0) + (b.costUsd ?? 0) };
}

/** What a stream has said so far, in a size that does not grow with its length. */
export class Transcript {
  sessionId?: string;
  text = "";
  /** Set once the provider has said that it is done. */
  end?: Extract<AgentEvent, { kind: "end" }>;
  /** The running sum, once the stream has shown any usage. */
  usage?: Usage;
  /** Whether the model has answered at all, and so has cost something. */
  answered = false;
  turns = 0;
  toolCalls = 0;
  refusals = 0;
  firstRefusal?: string;
  lastCallRefused = false;
  /** Whether a call to a tool named `bash` went through. */
  ranShell = false;
  /** The latest retries that had the same cause, since the last tool call. */
  retries?: { count: number; fault: Fault; delayMs?: number };
  resetsAt?: number;
  skippedLines = 0;
  lastPlainLine = "";
  #earlierCalls = NO_USAGE;
  #callId?: string;
  #toolName?: string;
  #textIsOpen = false;

  /** Takes in the next item of the stream. */
  add(item: StreamItem): void {
    switch (item.kind) {
      case "session":
        return void (this.sessionId ??= item.id || undefined);
      case "text":
        this.text = ((this.#textIsOpen ? this.text : "") + item.text).slice(0, MAX_TEXT_LENGTH);
        this.#textIsOpen = item.delta === true;
        return void (this.answered = true);
      case "thinking":
        return void (this.answered = true);
      case "tool":
        this.#toolName = item.name;
        this.retries = undefined;
        return void (this.answered = true);
      case "toolEnd":
        // What the model said before a call announces it, and is not the answer.
        this.text = "";
        this.ranShell ||= this.#toolName === "bash" && !item.refused;
        return this.#countCall(item.refused === true, item.error);
      case "blocked":
        this.answered = true;
        return this.#countCall(true, item.error);
      case "turn":
        this.end = undefined;
        return void this.turns++;
      case "usage":
        if (!item.callId || item.callId !== this.#callId) this.#earlierCalls = this.usage ?? NO_USAGE;
        this.#callId = item.callId;
        return void (this.usage = plus(this.#earlierCalls, item.usage));
      case "retry": {
        const earlier = this.retries && classOf(this.retries.fault) === classOf(item.fault) ? this.retries.count : 0;
        return void (this.retries = { ...item, count: earlier + 1 });
      }
      case "limit":
        return void (this.resetsAt = item.resetsAt);
      case "end":
        this.end = item;
        this.usage = item.total ?? this.usage;
        return void (this.text = item.text?.slice(0, MAX_TEXT_LENGTH) ?? this.text);
      case "plain":
        return void (this.lastPlainLine = item.text.slice(0, MAX_TEXT_LENGTH));
      case "oversized":
        return void this.skippedLines++;
    }
  }

  #countCall(refused: boolean, error: string | undefined): void {
    this.toolCalls++;
    this.lastCallRefused = refused;
    if (!refused) return;
    this.refusals++;
    this.firstRefusal ??= error?.slice(0, MAX_TEXT_LENGTH);
  }
}
