import { invalid } from "../errors.ts";
import type { Context } from "../ports.ts";
import { hiddenTarget, targetOf } from "./target.ts";

/** Refuses at once a target that this server is sure never to send to. Names are judged at each delivery. */
export function checkDestinations({ refuseHost }: Context, targets: readonly string[] = []): void {
  for (const typed of refuseHost ? targets : []) {
    const target = targetOf(typed);
    const refusal = "url" in target && refuseHost!(target.url.hostname);
    if (refusal) throw invalid(`Cannot alert ${hiddenTarget(typed)}: ${refusal}`);
  }
}
