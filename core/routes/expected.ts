import { sha256 } from "../canonical.ts";
import { decide } from "../decide.ts";
import { LoopsError, quote } from "../errors.ts";
import { newId } from "../ids.ts";
import type { Context } from "../ports.ts";
import { nextVersion, put } from "../records.ts";
import { Admission, newItem } from "./admission.ts";
import { MAX_OPEN_ITEMS } from "./intake.ts";
import { type Invocation, uniqueKey, type WorkItem } from "./item.ts";

/** Starts the ids that are made from a key, so that they list as the oldest. */
const KEYED = "00";

type Naming = Parameters<typeof newItem>[0] & Pick<WorkItem, "invocationId" | "status">;

/** Records the invocation of an event that has not come yet, once for each `key`. */
export async function expectEvent(
  context: Context,
  key: string,
  fields: Omit<Invocation, "id" | "version" | "createdAt" | "updatedAt">,
): Promise<Invocation> {
  const id = `${KEYED}${await sha256(key)}`.slice(0, 32);
  return await decide(context, async (store, now) => {
    const [earlier] = await store.get("invocations", [id]);
    const invocation = earlier ?? { ...fields, id, version: 1, partial: true, createdAt: now, updatedAt: now };
    return { changes: earlier ? [] : [put("invocations", invocation)], answer: invocation };
  });
}

/** An invocation takes on the event of its item, so a second item gets a copy. */
function claimed(invocation: Invocation, now: number): Invocation {
  const isFree = invocation.id.startsWith(KEYED) && invocation.version === 1;
  return isFree ? nextVersion(invocation) : { ...invocation, id: newId(now), version: 1, partial: true };
}

/** Records a work item that waits for its event, unless its key has one. */
export function expectItem(context: Context, fields: Naming & Partial<WorkItem>): Promise<WorkItem> {
  return decide(context, async (store, now) => {
    const admission = await Admission.open(context, store, now);
    const [earlier] = await store.routes.itemsWithKeys([uniqueKey(fields)]);
    if (earlier) return { changes: [], answer: earlier };
    const [given] = await store.get("invocations", [fields.invocationId]);
    if (!given) throw new LoopsError("INVOCATION_NOT_FOUND", `Invocation ${quote(fields.invocationId)} not found`);
    if (admission.counts.open >= MAX_OPEN_ITEMS) {
      throw new LoopsError("RATE_LIMITED", `Cannot record the item: ${MAX_OPEN_ITEMS} work items have not ended`);
    }
    const invocation = claimed(given, now);
    const item = admission.update(newItem(fields, now), { ...fields, invocationId: invocation.id });
    admission.changes.push(put("invocations", invocation));
    return { changes: admission.decision(), answer: item };
  });
}
