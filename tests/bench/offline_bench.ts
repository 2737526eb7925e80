import { RUNTIME_FLAGS } from "../../cli/self.ts";
import { writeOfflineFile } from "../../packaging/offline.ts";
import { Cli } from "../support/cli.ts";
import { elapsedMs, type Figure, medians, outputOf } from "./measure.ts";

const ROUNDS = 41;

/** The offline file, once unpacked, against its own Deno and bundle started with no script in between. */
export default async function (): Promise<Figure[]> {
  await using cli = new Cli();
  const file = `${cli.dir}/loops`;
  await writeOfflineFile(file);
  const firstMs = await elapsedMs(() => outputOf([file, "list"], cli.env));
  const [copy] = Deno.readDirSync(`${cli.dir}/.cache/loops`);
  const root = `${cli.dir}/.cache/loops/${copy!.name}`;
  const ms = await medians(ROUNDS, {
    direct: () =>
      elapsedMs(() => outputOf([`${root}/deno`, "run", "-q", ...RUNTIME_FLAGS, `${root}/cli.js`, "list"], cli.env)),
    offline: () => elapsedMs(() => outputOf([file, "list"], cli.env)),
  });
  return [{
    name: "offline file, added to a command",
    value: ms.offline - ms.direct,
    unit: " ms",
    atMost: 10,
    detail: `${ms.offline.toFixed(1)} ms against ${ms.direct.toFixed(1)} ms; the first run took ${
      firstMs.toFixed(0)
    } ms`,
  }];
}
