import type { LoopsApplication } from "../application.ts";
import type { InputOf } from "../capabilities.ts";
import { MAX_PAGE } from "../fields.ts";
import type { LoopView } from "./view.ts";

/** Every loop that a filter matches, in order of id, which no change made meanwhile disturbs. */
export async function allLoops(app: LoopsApplication, filter: InputOf<"countLoops">): Promise<LoopView[]> {
  const all: LoopView[] = [];
  while (true) {
    const { loops } = await app.listLoops({ ...filter, after: all.at(-1)?.id ?? "0", limit: MAX_PAGE });
    all.push(...loops);
    if (loops.length < MAX_PAGE) return all;
  }
}
