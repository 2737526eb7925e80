import { checkDestinations } from "../alerts/destinations.ts";
import { invalid } from "../errors.ts";
import type { Context, Store } from "../ports.ts";
import type { Loop } from "./loop.ts";

/**
 * Checks a loop against the store and the host, and notes on it what follows from its target. Returns what its
 * creator should be told.
 */
export async function vetLoop(
  context: Context,
  store: Store,
  loop: Loop,
  { preflight }: { preflight: boolean },
): Promise<string[] | undefined> {
  const { target } = loop;
  checkDestinations(context, loop.notify);
  await context.host?.checkTarget(target, { program: preflight });
  loop.paid = undefined;
  const notes = target.type === "command" && !loop.goal
    ? []
    : await (await import("./vet_contents.ts")).vetContents(context, store, loop, { preflight });
  if (!loop.paid && (loop.budgets?.length || loop.runCap)) {
    throw invalid("Cannot give this loop a budget: it runs no agent and calls no model");
  }
  return notes.length > 0 ? notes : undefined;
}
