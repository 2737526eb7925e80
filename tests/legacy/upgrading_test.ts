import assert from "node:assert/strict";
import { DROPPED_COMMANDS } from "../../adapters/legacy/commands.ts";

Deno.test("the upgrade page has a row for every dropped command, with the command that replaces it", () => {
  const rows = Deno.readTextFileSync(new URL("../../docs/upgrading.md", import.meta.url)).split("\n")
    .map((line) => line.split("|"));
  for (const [command, advice] of Object.entries(DROPPED_COMMANDS)) {
    const spellings = [`\`loops ${command}\``, `\`${command.replace(/^admin/, "loops-serve")}\``];
    const row = rows.find(([, first]) => spellings.some((spelling) => first?.includes(spelling)));
    assert.ok(row, `${command} has no row`);
    for (const [, named] of advice.matchAll(/"(loops [^"]+)"/g)) {
      assert.ok(row[2].includes(named), `${command}: ${named}`);
    }
  }
});
