import assert from "node:assert/strict";
import { ROOT, sourceFiles } from "./sources.ts";

const declarationsIn = (code: string) => code.match(/\busing [\w$]+ ?=/g)?.length ?? 0;

/** One module as the build minifies it, without those that it imports. */
async function minified(source: string): Promise<string> {
  const path = await Deno.makeTempFile({ suffix: ".ts" });
  try {
    const alone = source.replace(/^(import|export \{)[^;]*from "[^"]*";|\bimport(?=\()/gm, "");
    // A call between neighbours keeps them from being joined into one declaration.
    await Deno.writeTextFile(path, alone.replace(/^ *(await )?using /gm, "apart(); $&"));
    const args = ["bundle", "-q", "--minify", "--no-config", path];
    const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), { args }).output();
    assert.ok(success, new TextDecoder().decode(stderr));
    return new TextDecoder().decode(stdout);
  } finally {
    await Deno.remove(path);
  }
}

// If the next statement is the one use of a `using` variable, the minifier puts the value there, and nothing disposes
// of it. Such code needs `try` and `finally`.
Deno.test("every using declaration survives the minifier", async () => {
  const broken = [];
  for (const file of sourceFiles().filter((file) => !file.startsWith("packaging/"))) {
    const source = await Deno.readTextFile(ROOT + file);
    const count = declarationsIn(source);
    if (count > 0 && declarationsIn(await minified(source)) !== count) broken.push(file);
  }
  assert.deepEqual(broken, []);
});
