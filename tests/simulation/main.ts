/** `deno task simulate FIRST [COUNT]` runs seeds on SQLite. One seed alone prints its calls if it fails. */
import { sqliteFactory } from "../support/stores.ts";
import { simulateOn } from "./world.ts";

const [first = 0, count = 1] = Deno.args.map(Number);
let failed = 0;
for (let seed = first; seed < first + count; seed++) {
  await simulateOn(sqliteFactory, seed, { verbose: count === 1 }).catch((error) => {
    failed++;
    console.log(count === 1 ? error : error.message);
  });
}
console.log(`${count - failed} passed, ${failed} failed`);
Deno.exitCode = Number(failed > 0);
