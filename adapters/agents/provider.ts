import type { Cap, FailureClass, Usage } from "../../core/agents/outcome.ts";
import type { Rights } from "../../core/agents/rights.ts";
import type { AgentSettings } from "../../core/agents/target.ts";

/** An error as a provider reports it. Without a `class`, the status and the message decide. */
export interface Fault {
  message: string;
  status?: number;
  class?: FailureClass;
}

/** What any provider's stream can say. */
export type AgentEvent =
  | { kind: "session"; id: string }
  /** A `delta` continues the text before it. */
  | { kind: "text"; text: string; delta?: boolean }
  | { kind: "thinking" }
  | { kind: "tool"; name: string; detail: string }
  | { kind: "toolEnd"; error?: string; refused?: boolean }
  /** A refused call that has no events of its own. */
  | { kind: "blocked"; error: string }
  /** A call to the model has begun. */
  | { kind: "turn" }
  /** One call's usage. It replaces that of the event before it if both have the same `callId`. */
  | { kind: "usage"; usage: Usage; callId?: string }
  | { kind: "retry"; fault: Fault; delayMs?: number }
  | { kind: "limit"; resetsAt: number }
  | { kind: "end"; fault?: Fault; total?: Usage; text?: string };

/** What a provider builds its command from. */
export interface Launch {
  settings: AgentSettings;
  rights: Rights;
  cwd: string;
  cap?: Cap;
  env: Record<string, string>;
  /** Stores a file for the length of the run, and returns its path. */
  writeFile(name: string, content: string): string;
}

/** How to drive one CLI. */
export interface Driver {
  /** The arguments after the program, and the variables to add. */
  command(launch: Launch): { args: string[]; env?: Record<string, string> };
  /** A reader for one stream, which is given each line's JSON. */
  parser(): (line: unknown) => AgentEvent[];
  /** What a line of standard error says that the events leave out. */
  parseLog?(line: string): AgentEvent[];
}

/** A flag with its value, if there is one. */
export function flag(name: string, value: string | number | undefined): string[] {
  return value === undefined ? [] : [name, String(value)];
}

/** A flag repeated for each value. */
export function flags(name: string, values: readonly string[] = []): string[] {
  return values.flatMap((value) => [name, value]);
}
