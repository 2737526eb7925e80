import { type Answer, flagName, GLOBAL_FLAGS } from "../command.ts";
import { commandAt, wordsAfter } from "../table.ts";
import { oneOf } from "../values.ts";

/** What can be typed after the words of `path`, which starts with `loops`. */
interface Position {
  path: string;
  words: { name: string; help: string }[];
  flags: { name: string; help: string; takesValue: boolean; choices: string[] }[];
}

function positionsFrom(words: string[]): Position[] {
  const next = wordsAfter(words);
  const flags = Object.entries({ ...commandAt(words)?.flags, ...GLOBAL_FLAGS }).map(([key, flag]) => {
    const value = "value" in flag ? flag.value : undefined;
    const choices = /^[a-z-]+(\|[a-z-]+)+$/.test(value ?? "") ? value!.split("|") : [];
    return { name: flagName(key), help: flag.help, takesValue: value !== undefined, choices };
  });
  const described = next.map((name) => ({
    name,
    help: commandAt([...words, name])?.summary ?? wordsAfter([...words, name]).join(", "),
  }));
  const own = { path: ["loops", ...words].join(" "), words: described, flags };
  return [own, ...next.flatMap((word) => positionsFrom([...words, word]))];
}

const quoted = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;
const names = (items: { name: string }[]) => items.map(({ name }) => name).join(" ");

/** The part that bash and zsh share: finds the command in `typed`, and the choices of the flag in `previous`. */
function lookUp(positions: Position[]): string {
  const choices = positions.flatMap(({ path, flags }) =>
    flags.filter((flag) => flag.choices.length > 0)
      .map(({ name, choices }) => `    '${path} ${name}') choices='${choices.join(" ")}' ;;`)
  );
  return `  for word in "\${typed[@]}"; do
    case "$at $word" in ${positions.slice(1).map(({ path }) => quoted(path)).join("|")}) at="$at $word" ;; esac
  done
  case "$at $previous" in
${choices.join("\n")}
  esac`;
}

function bash(positions: Position[]): string {
  const rows = positions.map(({ path, words, flags }) =>
    `    '${path}') next='${names(words)}' flags='${names(flags)}' valued='${
      names(flags.filter((flag) => flag.takesValue))
    }' ;;`
  );
  return `_loops() {
  local current=\${COMP_WORDS[COMP_CWORD]} previous=\${COMP_WORDS[COMP_CWORD-1]} typed=("\${COMP_WORDS[@]:1:COMP_CWORD-1}")
  local at=loops word choices= next= flags= valued=
${lookUp(positions)}
  case $at in
${rows.join("\n")}
  esac
  if [[ " $valued " == *" $previous "* ]]; then next=$choices; elif [[ $current == -* ]]; then next=$flags; fi
  COMPREPLY=($(compgen -W "$next" -- "$current"))
}
complete -o default -F _loops loops`;
}

function zsh(positions: Position[]): string {
  const described = (items: Position["words"]) => items.map(({ name, help }) => quoted(`${name}:${help}`)).join(" ");
  const rows = positions.map(({ path, words, flags }) =>
    `    '${path}') next=(${described(words)}) flags=(${described(flags)}) valued='${
      names(flags.filter((flag) => flag.takesValue))
    }' ;;`
  );
  return `#compdef loops
_loops() {
  local at=loops word choices= valued= previous=\${words[CURRENT-1]}
  local -a next flags typed=("\${(@)words[2,CURRENT-1]}")
${lookUp(positions)}
  case $at in
${rows.join("\n")}
  esac
  if [[ " $valued " == *" $previous "* ]]; then next=(\${=choices}); elif [[ \${words[CURRENT]} == -* ]]; then next=($flags); fi
  if (( $#next )); then _describe loops next; else _files; fi
}
if [[ $funcstack[1] == _loops ]]; then _loops "$@"; else compdef _loops loops; fi`;
}

function fish(positions: Position[]): string {
  const text = (help: string) => `'${help.replace(/['\\]/g, "\\$&")}'`;
  const rows = positions.flatMap(({ path, words, flags }) => {
    const start = `complete -c loops -n '__loops_at "${path}"'`;
    return [
      ...words.map(({ name, help }) => `${start} -f -a ${name} -d ${text(help)}`),
      ...flags.map(({ name, help, takesValue, choices }) => {
        const value = choices.length > 0 ? ` -x -a '${choices.join(" ")}'` : takesValue ? " -r" : "";
        return `${start} -l ${name.slice(2)}${value} -d ${text(help)}`;
      }),
    ];
  });
  return `function __loops_at
  set -l at loops
  for word in (commandline -opc)[2..]
    contains -- "$at $word" ${positions.map(({ path }) => text(path)).join(" ")}; and set at "$at $word"
  end
  test "$at" = "$argv[1]"
end
${rows.join("\n")}`;
}

const SCRIPTS = { bash, zsh, fish };

/** `loops completions` */
export function completions(name: string): Answer {
  const shell = oneOf(["bash", "zsh", "fish"] as const)(name);
  const script = SCRIPTS[shell](positionsFrom([]));
  return { json: { shell, script }, text: () => script.split("\n") };
}
