/** The rules for what users define. Each passes the checks that its creation makes, apart from those of the host. */
import { checkDestinations } from "../alerts/destinations.ts";
import { checkDefaultTargets } from "../alerts/settings.ts";
import { limitsMoney } from "../budgets/admit.ts";
import { LEDGER_ID } from "../budgets/ledger.ts";
import { isSame } from "../canonical.ts";
import { invalid, quote } from "../errors.ts";
import { compact } from "../fields.ts";
import { definitionSchema } from "../loops/create.ts";
import { checkDefinition } from "../loops/definition.ts";
import { normalizeLabels } from "../loops/labels.ts";
import { type Loop, noHistory } from "../loops/loop.ts";
import { paidContents, unpriced } from "../loops/vet_contents.ts";
import { rehearseRoute } from "../routes/named.ts";
import { definitionOfRoute, planRoute, routeNameSchema } from "../routes/route.ts";
import { normalizeSchedule } from "../schedules/schema.ts";
import { checkTemplate } from "../templates/check.ts";
import { allTemplates } from "../templates/find.ts";
import { validate } from "../validate.ts";
import { checkInput, checkWorkflow } from "../workflows/check.ts";
import { definitionHash } from "../workflows/create.ts";
import { conflict, type Intake, locate, namer, type Rules, suffixed } from "./rules.ts";
import { lacksSecrets, REDACTED } from "./secrets.ts";

const EXPORT_SECRETS = "export with --secrets";

let definitionKeys: (keyof Loop)[] | undefined;

const takesName = (loop: Loop) => !loop.internal && loop.archivedAt === undefined;

/** The checks that rest on a loop's workflow and on budgets. Says whether secrets that it runs with are missing. */
async function vetContents({ future, redacted }: Intake, loop: Loop): Promise<boolean> {
  const { target, goal, when } = loop;
  const [workflow] = target.type === "workflow" ? await future.get("workflows", [target.workflowId]) : [];
  if (workflow && target.type === "workflow" && !loop.internal) {
    checkInput(workflow.definition, target.input);
    if (goal && workflow.definition.goal) throw invalid("Cannot give a loop a goal when its workflow has one");
  }
  const contents = await paidContents(future, loop);
  loop.paid = (!loop.internal && contents.agents.length + contents.models.length > 0) || undefined;
  const mayRun = loop.paid && takesName(loop) && (loop.status === "active" || loop.status === "paused");
  const cause = mayRun && [loop, ...await future.get("ledgers", [LEDGER_ID])].some(limitsMoney) && unpriced(contents);
  if (cause) throw invalid(`Cannot hold ${quote(loop.name)} to a money budget: ${cause}`);
  return redacted && takesName(loop) &&
    lacksSecrets({ target, when, check: goal?.check, of: workflow?.definition.steps });
}

export const LOOP_RULES: Rules<"loops"> = {
  nameOf: ({ name }) => name,
  normalize(loop, stored, now) {
    loop.schedule = normalizeSchedule(loop.schedule, now);
    loop.labels = normalizeLabels(loop.labels);
    loop.runsOn &&= normalizeLabels(loop.runsOn);
    if (stored?.name === suffixed(loop.name, loop.id)) loop.name = stored.name;
    if (stored && loop.notify?.includes(REDACTED)) loop.notify = stored.notify;
  },
  replaced(stored, incoming) {
    if (stored.internal !== incoming.internal) throw conflict("Its id belongs to another kind of loop");
    if (stored.internal) return stored;
    definitionKeys ??= Object.keys(definitionSchema().shape) as (keyof Loop)[];
    return { ...stored, ...Object.fromEntries(definitionKeys.map((key) => [key, incoming[key]])) };
  },
  async prepare(intake, loops) {
    const workflowIds = loops.flatMap(({ target }) => target.type === "workflow" ? target.workflowId : []);
    const findWorkflow = await locate(intake, "workflows", workflowIds);
    const nameFor = await namer(intake, "loops", loops.filter(takesName));
    return async (loop, note) => {
      const { id, target } = loop;
      // Users cannot see an internal loop, so it must not be one that could run by itself.
      if (loop.internal && (loop.status !== "stopped" || target.type !== "workflow" || target.workflowId !== id)) {
        throw invalid("An internal loop must be stopped, and have the id of its workflow");
      }
      if (loop.archivedAt !== undefined && loop.status === "active") throw invalid("An archived loop cannot be active");
      if (target.type === "workflow") findWorkflow(target.workflowId);
      checkDefinition(loop);
      if (loop.notify?.includes(REDACTED)) {
        loop.notify = undefined;
        note('Its alert targets were left out of the bundle: set them with "loops edit --notify"');
      }
      checkDestinations(intake.context, loop.notify);
      if (await vetContents(intake, loop)) {
        Object.assign(loop, { status: loop.status === "active" ? "paused" : loop.status, held: undefined });
        note(`Will not be activated, as its secrets were left out: set them and resume it, or ${EXPORT_SECRETS}`);
      }
      loop.open ??= noHistory().open;
      return { fate: "review", name: takesName(loop) ? loop.name = nameFor(id, loop.name, note) : undefined };
    };
  },
};

export const WORKFLOW_RULES: Rules<"workflows"> = {
  nameOf: ({ definition }) => definition.name,
  normalize({ id, definition }, stored) {
    if (stored?.definition.name === suffixed(definition.name, id)) definition.name = stored.definition.name;
  },
  replaced(stored, { definition, status, hash }) {
    if (isSame(stored.definition, definition)) return stored;
    // One that came without its secrets has been of no use so far.
    if (lacksSecrets(stored.definition)) return { ...stored, definition, status, hash };
    throw conflict("The store has another definition under its id, and a workflow is never edited");
  },
  async prepare(intake, workflows) {
    const named = workflows.map(({ id, definition }) => ({ id, name: definition.name }));
    const nameFor = await namer(intake, "workflows", named);
    return async (workflow, note) => {
      const { id, definition } = workflow;
      checkWorkflow(definition);
      if (workflow.status === "active" && intake.redacted && lacksSecrets(definition.steps)) {
        workflow.status = "archived";
        note(`Archived, as its secrets were left out: ${EXPORT_SECRETS}, and import with --replace`);
      }
      const name = workflow.status === "active" ? definition.name = nameFor(id, definition.name, note) : undefined;
      // Servers share workflows between tenants by this hash, so it is never taken on trust.
      workflow.hash = await definitionHash(id, definition);
      return { fate: name ? "review" : "copy", name };
    };
  },
};

export const TEMPLATE_RULES: Rules<"templates"> = {
  nameOf: ({ definition }) => definition.name,
  replaced: (stored, { definition }) => ({ ...stored, definition }),
  async prepare({ future, redacted }) {
    const known = await allTemplates(future);
    return async ({ id, definition }) => {
      if (id !== definition.id) throw invalid("Its id differs from that of its definition");
      if (redacted && lacksSecrets(definition)) throw invalid(`Its secrets were left out: ${EXPORT_SECRETS}`);
      await checkTemplate(definition);
      const holder = known.find((other) =>
        (other.id !== id || other.source !== "custom") &&
        [other.id, other.name].some((key) => key === id || key === definition.name)
      );
      if (holder) throw conflict(`Its id or name is taken by the ${holder.source} template ${quote(holder.id)}`);
      known.push({ ...definition, source: "custom" });
      return { fate: "review" };
    };
  },
};

export const ROUTE_RULES: Rules<"routes"> = {
  nameOf: ({ name, archivedName }) => archivedName ?? name,
  normalize(route, stored) {
    if (stored && route.secret === REDACTED) route.secret = stored.secret;
  },
  replaced(stored, { name, description, settings, secret = stored.secret }) {
    if (settings.kind !== stored.settings.kind) throw conflict("The store has a route of another kind under its id");
    return { ...stored, description, settings, secret, name: stored.archivedName ? stored.name : name };
  },
  async prepare({ future, redacted, now }) {
    const holders = new Map((await future.all("routes")).map(({ name, id }) => [name, id]));
    return async (route, note) => {
      const { id, name, settings, archivedName } = route;
      if ((holders.get(name) ?? id) !== id) throw conflict(`Its name is taken by route ${holders.get(name)}`);
      if (!archivedName) {
        if (redacted && lacksSecrets(settings)) throw invalid(`Its secrets were left out: ${EXPORT_SECRETS}`);
        await validate(routeNameSchema(), name);
        planRoute(undefined, definitionOfRoute(route), now);
        await rehearseRoute(future, route);
      }
      if (route.secret === REDACTED) {
        route.secret = undefined;
        note("Its signing secret was left out of the bundle, so it refuses webhooks until you set one");
      }
      holders.set(name, id);
      return { fate: "review" };
    };
  },
};

export const LEDGER_RULES: Rules<"ledgers"> = {
  nameOf: () => "budgets",
  // A bundle without a budget does not lift one.
  replaced: (stored, { budgets, runCap }) => ({ ...stored, ...compact({ budgets, runCap }) }),
  prepare: () => (ledger) => {
    ledger.reservations ??= {};
    return { fate: "review" };
  },
};

export const ALERT_SETTINGS_RULES: Rules<"alertSettings"> = {
  nameOf: () => "alert defaults",
  replaced: (stored, { notify, remindEveryMs, secret }) => ({
    ...stored,
    notify,
    remindEveryMs,
    ...compact({ secret }),
  }),
  prepare: ({ context }) => ({ notify }) => checkDefaultTargets(context, notify),
};
