import assert from "node:assert/strict";
import { wordsAfter } from "../../cli/table.ts";
import { Cli } from "../support/cli.ts";
import { needProgram } from "../support/debian.ts";

/** Each prints what its shell offers for the line in `$LINE`, with the script in `$SCRIPT`. */
const PROBES = {
  bash: `source "$SCRIPT"; read -ra COMP_WORDS <<< "$LINE"; [[ $LINE == *' ' ]] && COMP_WORDS+=('')
    COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _loops; printf '%s\\n' "\${COMPREPLY[@]}"`,
  zsh: `autoload compinit; compinit -D -u; source "$SCRIPT"; words=("\${(@s: :)LINE}"); CURRENT=$#words
    _describe() { print -l -- \${(M)\${(P)2}:#\${words[CURRENT]}*}; }; $_comps[loops]`,
  fish: `source $SCRIPT; complete -C "$LINE"`,
};

for (const [shell, probe] of Object.entries(PROBES)) {
  Deno.test(`${shell} completes commands, flags and choices`, async () => {
    await needProgram(shell);
    await using cli = new Cli();
    const SCRIPT = `${cli.dir}/script`;
    // A shell's start-up file runs this, whatever else is configured.
    await Deno.writeTextFile(SCRIPT, await cli.text(["completions", shell], { env: { LOOPS_RUNNER_ID: "a" } }));
    const offered = async (LINE) => {
      const options = { args: ["-c", probe], env: { ...cli.env, SCRIPT, LINE }, cwd: cli.dir };
      const { stdout, stderr } = await new Deno.Command(shell, options).output();
      assert.equal(new TextDecoder().decode(stderr), "");
      return new TextDecoder().decode(stdout).trim().split("\n").map((line) => line.split(/[\t:]/)[0]).sort();
    };
    assert.deepEqual(await offered("loops "), wordsAfter([]).sort());
    assert.deepEqual(await offered("loops --json daemon sta"), ["start", "status"]);
    assert.deepEqual(await offered("loops create command list --catch-up-"), ["--catch-up-limit"]);
    assert.deepEqual(await offered("loops runner --claim-scope "), ["bound", "fleet"]);
  });
}
