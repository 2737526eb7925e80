import { isSame } from "../canonical.ts";
import { compact } from "../fields.ts";
import { nextVersion, put } from "../records.ts";
import { rehearseRoute } from "../routes/named.ts";
import { definitionOfRoute, planRoute, review, type Route, type RouteDefinition } from "../routes/route.ts";
import { eachItem, isAdopted, type Plan, sides, takeoverNotes } from "./plan.ts";
import { conceal, reveal } from "./secrets.ts";

/** A route's `PATH` is that of whoever applied it, so alone it is no change. */
function isAsStored(definition: RouteDefinition, stored: Route): boolean {
  return isSame({ ...definition, path: stored.settings.path }, definitionOfRoute(stored));
}

const view = (definition: RouteDefinition) => conceal({ ...definition, path: undefined });

/** Plans the routes of a file. A pruned one keeps its id and secret, under a name that no route can have. */
export async function planRoutes(plan: Plan, items: RouteDefinition[]): Promise<void> {
  const { store, now, source, changes, differences } = plan;
  const all = await store.all("routes");
  const live = new Map(all.filter((route) => !route.archivedName).map((route) => [route.name, route]));
  await eachItem("routes", items, async (item) => {
    const { name } = item;
    const stored = live.get(name) ?? all.findLast((route) => route.archivedName === name && route.source === source);
    live.delete(name);
    const old = stored && { ...stored, name, archivedName: undefined };
    const definition = reveal(item, old && definitionOfRoute(old));
    if (old && !stored.archivedName && isAsStored(definition, old)) {
      if (isAdopted(plan, old)) changes.push(put("routes", { ...nextVersion(old), source }));
      return;
    }
    const { route } = planRoute(old, definition, now);
    await rehearseRoute(store, route);
    changes.push(put("routes", { ...route, version: (old?.version ?? 0) + 1, source: source ?? old?.source }));
    if (old) changes.push(...review(name, now));
    const notes = takeoverNotes(plan, old);
    differences.push(compact({
      kind: "route",
      name,
      action: !stored ? "create" : stored.archivedName ? "restore" : "update",
      ...sides(old && definitionOfRoute(old), definition, view),
      notes: notes.length > 0 ? notes : undefined,
    }));
  });
  for (const route of plan.prune ? live.values() : []) {
    if (route.source !== source) continue;
    const archived = { ...nextVersion(route), name: route.id, archivedName: route.name, updatedAt: now };
    changes.push(put("routes", archived), ...review(route.name, now));
    differences.push({ kind: "route", name: route.name, action: "archive" });
  }
}
