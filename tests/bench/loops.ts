import type { InputOf } from "../../core/capabilities.ts";
import type { Machine } from "../support/machine.ts";

/** Creates `count` loops named `job-N` that run `true`, as the CLI would but in one commit. */
export async function createLoops(
  machine: Machine,
  count: number,
  schedule: InputOf<"createLoop">["schedule"],
): Promise<void> {
  const app = await machine.app();
  const target = { type: "command", command: "true", shell: true, cwd: machine.dir, path: machine.env.PATH } as const;
  const create = (index: number) => app.createLoop({ name: `job-${index}`, schedule, target });
  // The first call loads the modules, after which the others keep step and share a commit.
  await create(0);
  await Promise.all(Array.from({ length: count - 1 }, (_, index) => create(index + 1)));
}
