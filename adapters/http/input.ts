import { invalid, quote } from "../../core/errors.ts";
import { readBody } from "./body.ts";
import { hasBody, PLACEHOLDER } from "./protocol.ts";
import type { Route, Schema } from "./routes.ts";

const BOOLEANS = new Map([["1", true], ["true", true], ["yes", true], ["0", false], ["false", false], ["no", false]]);

function alternatives(schema: Schema): Schema[] {
  return (schema.anyOf ?? schema.oneOf)?.flatMap(alternatives) ?? [schema];
}

/** Text that fits none of the schema's types stays text, for validation to refuse by name. */
function coerce(text: string, schema: Schema = {}): unknown {
  const types = alternatives(schema).flatMap(({ type }) => type ?? []);
  if (types.includes("boolean") && BOOLEANS.has(text.toLowerCase())) return BOOLEANS.get(text.toLowerCase());
  if ((types.includes("integer") || types.includes("number")) && /^-?\d+(\.\d+)?(e[-+]?\d+)?$/i.test(text)) {
    return Number(text);
  }
  try {
    return types.includes("object") ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

function fromQuery({ properties }: Schema, query: URLSearchParams): Record<string, unknown> {
  const values = Map.groupBy(query, ([name]) => name);
  return Object.fromEntries([...values].map(([name, pairs]) => {
    const schema = properties?.[name] ?? {};
    const list = alternatives(schema).find(({ type }) => type === "array");
    if (list) return [name, pairs.map(([, text]) => coerce(text, list.items))];
    if (pairs.length > 1) throw invalid(`Invalid query: ${quote(name)} is given ${pairs.length} times`);
    return [name, coerce(pairs[0]![1], schema)];
  }));
}

/** The values of a path's parameters. Those that a placeholder stands for are taken out of `query`. */
export function takePathValues(segments: Record<string, string>, query: URLSearchParams): Record<string, string> {
  return Object.fromEntries(
    Object.entries(segments).map(([name, segment]) => {
      const [moved, ...more] = query.getAll(name);
      if (segment !== PLACEHOLDER || moved === undefined || more.length > 0) return [name, segment];
      query.delete(name);
      return [name, moved];
    }),
  );
}

/** Gathers a capability's input from the path, and from the query or the body. Validation is the application's. */
export async function readInput(
  route: Route,
  request: Request,
  pathValues: Record<string, string>,
  query: URLSearchParams,
): Promise<Record<string, unknown>> {
  const [stray] = query.keys();
  // Ignoring it would turn `?dryRun=true` into the real thing.
  if (hasBody(route.method) && stray !== undefined) {
    throw invalid(`Invalid query: ${quote(stray)} belongs in the JSON body of a ${route.method}`);
  }
  const input = hasBody(route.method) ? await readBody(request, route.maxBodyBytes) : fromQuery(route.input, query);
  for (const [name, text] of Object.entries(pathValues)) {
    const value = coerce(text, route.input.properties?.[name]);
    if ((input[name] ?? value) !== value) throw invalid(`Invalid ${name}: it differs from the one in the path`);
    input[name] = value;
  }
  return input;
}
