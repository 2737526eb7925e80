import assert from "node:assert/strict";
import { dirname } from "node:path";
import { Cli, LOOPS_BIN } from "../support/cli.ts";

/** The first block in this language on a page. */
async function example(page: string, language: string): Promise<string> {
  const text = await Deno.readTextFile(new URL(`../../docs/${page}.md`, import.meta.url));
  return text.split(`\`\`\`${language}\n`)[1].split("```")[0];
}

async function typeIn(cli: Cli, script: string): Promise<string> {
  const env = { ...cli.env, PATH: `${dirname(LOOPS_BIN)}:${cli.env.PATH}` };
  const shell = new Deno.Command("/bin/sh", { args: ["-ec", script], cwd: cli.dir, env, clearEnv: true });
  const { success, stdout, stderr } = await shell.output();
  assert.ok(success, new TextDecoder().decode(stderr));
  return new TextDecoder().decode(stdout);
}

Deno.test("the first examples on workflows and goals run as written", async () => {
  await using cli = new Cli();
  await Deno.writeTextFile(`${cli.dir}/release.yaml`, await example("workflows", "yaml"));
  const shown = await typeIn(cli, await example("workflows", "sh"));
  assert.match(shown, /1\.4\.2 beta\ndone\n/);
  const graphIn = (text: string) => text.match(/^[○●├].*?succeeded/gm);
  assert.deepEqual(graphIn(shown), graphIn(await example("workflows", "text")));
  assert.match(await typeIn(cli, await example("goals", "sh")), /Status +complete[^]*Turns +3 of 10/);
});
