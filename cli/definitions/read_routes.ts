import { resolve } from "node:path";
import type * as z from "zod/mini";
import { type RouteDefinition, routeDefinitionSchema } from "../../core/routes/route.ts";
import type { Document } from "../documents/read.bundle.ts";
import { pathReader } from "../loops/options.ts";
import type { Place } from "./read_loops.ts";

/** The keys of a route that hold directories, which a file may give relative to itself. */
export const ROUTE_PATH_KEYS = ["projectPath", "root", "addDir", "worktreeRoot", "todosProject"];

/** The keys of a route that hold lists, of which a file may give one item bare. */
export function routeListKeys(): string[] {
  const { shape } = routeDefinitionSchema();
  const isList = (schema: z.ZodMiniType) => (schema as z.ZodMiniOptional).def.innerType?._zod.def.type === "array";
  return Object.entries(shape).filter(([, schema]) => isList(schema)).map(([key]) => key);
}

/** The routes of a file. */
export function readRoutes(
  document: Document,
  routes: readonly unknown[],
  { origin, isLocal }: Place,
): RouteDefinition[] {
  const [schema, lists] = [routeDefinitionSchema(), routeListKeys()];
  const absolute = (path: unknown): unknown =>
    Array.isArray(path)
      ? path.map(absolute)
      : path && typeof path === "string"
      ? resolve(pathReader(origin)(path))
      : path;
  const field = ([key, given]: [string, unknown]) => {
    const value = lists.includes(key) ? [given].flat() : given;
    return [key, ROUTE_PATH_KEYS.includes(key) ? absolute(value) : value];
  };
  return routes.map((route, index) => {
    const isMapping = typeof route === "object" && route !== null && !Array.isArray(route);
    const value = isMapping ? Object.fromEntries(Object.entries(route).map(field)) : route;
    return { path: isLocal ? origin.path : undefined, ...document.parse(schema, { value, at: ["routes", index] }) };
  });
}
