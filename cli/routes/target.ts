import { locateProject } from "../../adapters/routes/locate.ts";
import { isLoopsError, quote } from "../../core/errors.ts";
import type { Answer } from "../../core/routes/answer.ts";
import type { DrainTarget } from "../../core/routes/drain.ts";
import { preview } from "../../core/routes/preview.ts";
import { checkSettings, type Settings, settingsSchema } from "../../core/routes/settings.ts";
import { validate } from "../../core/validate.ts";
import { type Call, flagName, type FlagValues } from "../command.ts";
import { originOf } from "../loops/options.ts";
import { usage } from "../values.ts";
import { readRouteFile, routeFieldsOf, routingOptionsOf, withOrigin } from "./definition.ts";
import type { ROUTE_FLAGS } from "./flags.ts";

export type RouteCall<More = unknown> = Call<FlagValues<typeof ROUTE_FLAGS> & More>;

type Kind = Settings["kind"];

async function storedSettings({ input, connect }: RouteCall, name: string): Promise<Settings> {
  const [stray] = Object.keys({ ...routingOptionsOf(input), ...input.routeFile && { routeFile: true } });
  if (stray) throw usage(`Cannot use --route with ${flagName(stray)}: the named route holds the settings`);
  return (await (await connect()).app.getRoute({ name })).route;
}

async function givenSettings(call: RouteCall, kind: Kind, roots: string[]): Promise<Settings> {
  const { input, env } = call;
  const origin = originOf(call);
  const { name, description: _, ...filed } = input.routeFile ? await readRouteFile(input.routeFile, origin) : {};
  const maxActiveScope = name ?? (env.LOOPS_LOOP_NAME || undefined);
  const fields = { kind, maxActiveScope, ...filed, ...routeFieldsOf(routingOptionsOf(input), origin) };
  const { todosProject } = fields as { todosProject?: string };
  const settings = await validate(settingsSchema(), withOrigin(fields, origin, [todosProject ?? [], roots].flat()));
  checkSettings(settings);
  return settings;
}

/** The route that a command line names or describes. `roots` join the default ones of a route that declares none. */
export async function targetOf(call: RouteCall, kind: Kind, roots: string[] = []): Promise<DrainTarget> {
  const { route: routeName, routeFile, preflight } = call.input;
  const settings = await (routeName ? storedSettings(call, routeName) : givenSettings(call, kind, roots));
  if (settings.kind !== kind) {
    throw usage(`Cannot use ${quote(routeName ?? routeFile!)} as a ${kind} route: it is ${settings.kind}`);
  }
  const isLocal = call.plan.kind === "embedded_client";
  const isUndeclared = !routeName && !routeFile && !call.input.root;

  const send: DrainTarget["send"] = async (event, { dryRun, registryProject }) => {
    // A task of the registry works in its own project, unless it names another place.
    const own = registryProject && isUndeclared ? { ...settings, root: [registryProject, ...roots] } : settings;
    const request = { event, registryProject, ...routeName ? { routeName } : { settings: own } };
    const ask = async (dryRun: boolean) => (await call.connect()).app.routeEvent({ ...request, dryRun });
    const rehearse = (): Promise<Answer> =>
      routeName || !isLocal ? ask(true) : preview({ ...request, settings: own }, undefined, locateProject)
        .catch((error) => isLoopsError(error, "TEMPLATE_NOT_FOUND") ? ask(true) : Promise.reject(error));
    if (!dryRun && !preflight) return await ask(false);
    const rehearsal = await rehearse();
    if (preflight && rehearsal.workflow) {
      const { name, steps } = rehearsal.workflow;
      const placed = steps.map((step) =>
        step.target.type === "approval" ? step : { ...step, target: { path: settings.path, ...step.target } }
      );
      await (await call.connect()).app.validateWorkflow({ name, steps: placed, preflight });
    }
    return dryRun ? rehearsal : await ask(false);
  };
  return { settings, send };
}
