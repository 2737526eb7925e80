import type { Role, RolePlan } from "../core/roles/plan.ts";
import type { Connection } from "./connect.ts";

/** One flag. Its key in the table is its name in camelCase. */
export interface Flag {
  help: string;
  /** What help calls the flag's value. A flag without one is a switch. */
  value?: string;
  /** The value when the flag comes last, or before another flag. */
  implied?: string;
  short?: string;
  repeatable?: boolean;
}

/** A command's flags, by name in camelCase. */
export type Flags = Readonly<Record<string, Flag>>;

/** What a table of flags parses to. */
export type FlagValues<F extends Flags> = {
  -readonly [K in keyof F]?: F[K] extends { repeatable: true } ? string[]
    : F[K] extends { value: string } ? string
    : boolean;
};

type PositionalValues<P extends string> =
  & { [K in P as K extends `<${infer Name}>` ? Name : never]: string }
  & { [K in P as K extends `[${infer Name}]` ? Name : never]?: string }
  & { [K in P as K extends `<${infer Name}>...` ? Name : never]: string[] };

/** One use of a command. */
export interface Call<Input = unknown, R extends Role = "client"> {
  /** The flags and positionals that were given, by name. */
  input: Input;
  json: boolean;
  env: Record<string, string>;
  plan: RolePlan<R>;
  /** Opens the application on first use. Until then nothing has been created. */
  connect(): Promise<Connection>;
}

/** A command's answer, in both forms. */
export interface Answer {
  json: unknown;
  /** Lines for people. Control characters in them are escaped before they are shown. */
  text(): Line[] | Promise<Line[]>;
  exitStatus?: number;
}

/** Text that a terminal may show in a style. */
export interface Span {
  text: string;
  style?: "bold" | "dim" | "red" | "green" | "yellow" | "cyan";
}

/** One line of output for people. */
export type Line = string | (string | Span)[];

/** One row of the command table. Parsing, help and suggestions all derive from it. */
export interface Command<F extends Flags = Flags, P extends string = string, R extends Role = Role> {
  /** The words that name it, such as `daemon start`. */
  path: string;
  aliases?: readonly string[];
  summary: string;
  /** The role that is resolved before it runs; a client unless given. */
  role?: R;
  /** It touches no store or server, so no setting in the environment can stop it. */
  ignoresSettings?: boolean;
  /** Each is `<required>`, `[optional]` or `<several>...`. */
  positionals?: readonly P[];
  /** Help for the arguments after `--`, which arrive as `args`. Without it they count as positionals. */
  trailing?: string;
  flags?: F;
  /** Arguments as they would be typed after `loops`. */
  examples: readonly [string, ...string[]];
  /** Imports its code when called, so that a command pays only for itself. Answers nothing if it wrote its own output. */
  run(call: Call<FlagValues<F> & PositionalValues<P> & { args?: string[] }, R>): Promise<Answer | void>;
}

/** Commands that help lists under one heading. */
export interface CommandGroup {
  title: string;
  commands: readonly Command[];
}

/** Declares a command, inferring the type of its input from its flags and positionals. */
export function command<
  const F extends Flags = Record<never, Flag>,
  const P extends string = never,
  R extends Role = "client",
>(definition: Command<F, P, R>): Command {
  return definition as unknown as Command;
}

/** The flags that every command takes, before or after its name. */
export const GLOBAL_FLAGS = {
  json: { short: "j", help: "Print JSON" },
  dataDir: { value: "DIR", help: "The embedded data directory (default: $LOOPS_DATA_DIR or ~/.hasna/loops)" },
  embedded: { help: "Use the store on this machine" },
  remote: { help: "Use the server that HASNA_LOOPS_API_URL names" },
  help: { short: "h", help: "Show help" },
  version: { short: "V", help: "Show the version" },
} as const satisfies Flags;

/** A flag's key as it is typed: `catchUp` is `--catch-up`. */
export function flagName(key: string): string {
  return `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}
