import { invalid, messageOf, quote } from "../../core/errors.ts";
import { compact } from "../../core/fields.ts";
import { routeDefinitionSchema, type RouteView } from "../../core/routes/route.ts";
import { validate } from "../../core/validate.ts";
import type { Answer, Call } from "../command.ts";
import { readText } from "../files.ts";
import { originOf } from "../loops/options.ts";
import { fields, table } from "../terminal/layout.ts";
import { atMostOne, usage } from "../values.ts";
import { readRouteFile, routeFieldsOf, routingOptionsOf, withOrigin } from "./definition.ts";

const SECRET_BYTES = 32;
const MAX_SECRET_BYTES = 4096;

/** By id, because on a server other tenants may use the same name. */
const webhookPath = ({ id }: RouteView) => `/v1/routes/${id}/events`;

/** `loops routes save` */
export async function save(
  call: Call<{ name?: string; file?: string; kind?: string; description?: string }>,
): Promise<Answer> {
  const { name, file, kind, description } = call.input;
  const origin = originOf(call);
  const given = {
    ...file === undefined ? {} : await readRouteFile(file, origin),
    ...routeFieldsOf(routingOptionsOf(call.input), origin),
    ...compact({ name, kind, description }),
  };
  if (given.name === undefined) throw usage("Missing the route's name");
  const definition = await validate(routeDefinitionSchema(), withOrigin(given, origin));
  const { route, action } = await (await call.connect()).app.saveRoute(definition);
  const verb = { create: "Created", update: "Updated", unchanged: "Nothing to change in" }[action];
  return { json: route, text: () => [`${verb} route ${quote(route.name)}`] };
}

function details(route: RouteView) {
  const { path: _path, hasSecret, ...shown } = route;
  const asText = (value: unknown) =>
    Array.isArray(value) ? value.join(", ") : typeof value === "object" ? JSON.stringify(value) : String(value);
  const settings = Object.fromEntries(Object.entries(shown).map(([key, value]) => [key, asText(value)]));
  return fields({ ...settings, webhook: hasSecret && webhookPath(route) });
}

/** `loops routes named` */
export async function named({ input: { name }, connect }: Call<{ name?: string }>): Promise<Answer> {
  const { app } = await connect();
  if (name !== undefined) {
    const { route } = await app.getRoute({ name });
    return { json: route, text: () => details(route) };
  }
  const { routes } = await app.listRoutes({});
  return {
    json: routes,
    text: () =>
      routes.length === 0 ? ["No named routes."] : table(routes, [
        { title: "NAME", cell: ({ name }) => name },
        { title: "KIND", cell: ({ kind }) => kind },
        { title: "TEMPLATE", cell: ({ template }) => template ?? "default" },
        { title: "MAX ACTIVE", cell: ({ maxActive }) => String(maxActive ?? "-") },
        { title: "WEBHOOK", cell: ({ hasSecret }) => hasSecret ? "yes" : "no" },
        { title: "DESCRIPTION", cell: ({ description }) => description ?? "", flexible: true },
      ]),
  };
}

/** `loops routes secret` */
export async function secret(
  { input, connect }: Call<{ name: string; file?: string; remove?: boolean }>,
): Promise<Answer> {
  const { name, file } = input;
  const made = atMostOne(input, "file", "remove")
    ? undefined
    : crypto.getRandomValues(new Uint8Array(SECRET_BYTES)).toHex();
  const given = file && await readText(file, MAX_SECRET_BYTES).catch((error) => {
    throw invalid(`Cannot read the secret: ${messageOf(error)}`);
  });
  const { route } = await (await connect()).app.setRouteSecret({ name, secret: made ?? given?.trim() ?? null });
  if (!route.hasSecret) return { json: { route }, text: () => [`Removed the secret of route ${quote(route.name)}`] };
  const path = webhookPath(route);
  return { json: compact({ route, path, secret: made }), text: () => fields({ Webhook: path, Secret: made }) };
}

/** `loops routes remove` */
export async function remove({ input: { name }, connect }: Call<{ name: string }>): Promise<Answer> {
  return { json: await (await connect()).app.deleteRoute({ name }), text: () => [`Removed route ${quote(name)}`] };
}
