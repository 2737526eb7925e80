import { type Command, flagName, type Flags, GLOBAL_FLAGS, type Line } from "./command.ts";
import { commandAt, GROUPS } from "./table.ts";

const section = (title: string, lines: Line[]): Line[] =>
  lines.length === 0 ? [] : ["", [{ text: `${title}:`, style: "bold" }], ...lines];

function pairs(rows: [string, string][], width = Math.max(...rows.map(([term]) => term.length))): Line[] {
  return rows.map(([term, help]) => ["  ", { text: term.padEnd(width), style: "cyan" }, `  ${help}`]);
}

function flagLines(flags: Flags = {}): Line[] {
  return pairs(
    Object.entries(flags).map(([key, { short, value, implied, help, repeatable }]) => [
      `${short ? `-${short}, ` : "    "}${flagName(key)}${implied ? ` [${value}]` : value ? ` ${value}` : ""}`,
      repeatable ? `${help} (repeatable)` : help,
    ]),
  );
}

const exampleLines = (examples: readonly string[]): Line[] => examples.map((example) => `  loops ${example}`);

function commandHelp({ path, aliases = [], summary, positionals = [], trailing, flags, examples }: Command): Line[] {
  return [
    ["Usage: loops", path, ...positionals, "[flags]", ...trailing ? ["[-- ARGS...]"] : []].join(" "),
    "",
    summary,
    ...section("Aliases", exampleLines(aliases)),
    ...section("Flags", flagLines(flags)),
    ...section("After --", trailing ? [`  ${trailing}`] : []),
    ...section("Global flags", flagLines(GLOBAL_FLAGS)),
    ...section("Examples", exampleLines(examples)),
  ];
}

function listing(words: string[]): Line[] {
  const prefix = words.map((word) => `${word} `).join("");
  const groups = GROUPS.map(({ title, commands }) => ({
    title,
    commands: commands.filter(({ path }) => path.startsWith(prefix)),
  }));
  const listed = groups.flatMap(({ commands }) => commands);
  const width = Math.max(...listed.map(({ path }) => path.length));
  return [
    `Usage: loops ${prefix}<command> [flags]`,
    ...words.length === 0 ? ["", "Loops runs commands on a schedule: every due slot runs once or says why not."] : [],
    ...groups.flatMap(({ title, commands }) =>
      section(title, pairs(commands.map(({ path, summary }) => [path, summary]), width))
    ),
    ...section("Global flags", flagLines(GLOBAL_FLAGS)),
    ...section("Examples", exampleLines(listed.slice(0, 3).map(({ examples }) => examples[0]))),
    "",
    `Run "loops ${prefix}<command> --help" for a command's flags.`,
  ];
}

/** The help page of a command, or the list of the commands that start with these words. */
export function helpPage(words: string[]): Line[] {
  const command = commandAt(words);
  return command ? commandHelp(command) : listing(words);
}
