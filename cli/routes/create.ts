import { taskSources } from "../../adapters/routes/sources.ts";
import { invalid } from "../../core/errors.ts";
import type { Answer as Delivery } from "../../core/routes/answer.ts";
import { withAuthor } from "../../core/routes/drain.ts";
import { envelopeSchema } from "../../core/routes/event.ts";
import { ROUTE_KINDS, type Settings } from "../../core/routes/settings.ts";
import { checkNesting } from "../../core/routes/webhook.ts";
import { validate } from "../../core/validate.ts";
import type { Answer } from "../command.ts";
import { warnIfNoDaemon } from "../connect.ts";
import { readJsonObject } from "../files.ts";
import { shortId } from "../terminal/format.ts";
import { atMostOne, usage } from "../values.ts";
import { type RouteCall, targetOf } from "./target.ts";

const MAX_EVENT_BYTES = 4 * 1024 * 1024;

type Create = RouteCall<{ kind: string; eventJson?: string; eventFile?: string; dryRun?: boolean }>;

/** The kind that a command line names, among those that the command takes. */
export function kindOf(given: string, kinds: readonly Settings["kind"][] = ROUTE_KINDS): Settings["kind"] {
  const kind = kinds.find((kind) => kind === given.toLowerCase());
  if (!kind) throw usage(`Cannot route ${JSON.stringify(given)}: expected ${kinds.join(" or ")}`);
  return kind;
}

async function readEvent({ input, env }: Create): Promise<unknown> {
  atMostOne(input, "eventJson", "eventFile");
  const json = input.eventJson ?? (input.eventFile === undefined ? env.HASNA_EVENT_JSON || undefined : undefined);
  if (json === undefined) {
    if (!input.eventFile && Deno.stdin.isTerminal()) {
      throw usage("Missing the event: give --event-json or --event-file");
    }
    return await readJsonObject(input.eventFile ?? "-", MAX_EVENT_BYTES);
  }
  try {
    return JSON.parse(json.trimStart());
  } catch {
    throw invalid(`Cannot read ${input.eventJson === undefined ? "HASNA_EVENT_JSON" : "--event-json"}: it is not JSON`);
  }
}

/** What became of a delivery, in one line. */
export function describe({ outcome, workItem, workflow, workflowRun, reason }: Partial<Delivery>): string {
  const item = workItem && `work item ${shortId(workItem.id)}`;
  switch (outcome) {
    case "created":
      return `Admitted ${item} as run ${shortId(workflowRun!.id)}`;
    case "deduped":
      return `Already known as ${item}, which is ${workItem!.status}`;
    case "throttled":
      return `Deferred ${item}. ${reason}`;
    case "preview":
      return `Would run ${workflow!.name}: ${workflow!.steps.map(({ id }) => id).join(", ")}`;
    default:
      return `Not routed. ${reason}`;
  }
}

/** `loops routes create` */
export async function create(call: Create): Promise<Answer> {
  const { kind, dryRun = false } = call.input;
  const target = await targetOf(call, kindOf(kind));
  const given = await validate(envelopeSchema(), await readEvent(call));
  checkNesting(given);
  const event = await withAuthor(given, target.settings, taskSources(call.env, false));
  const delivery = await target.send(event, { dryRun });
  if (delivery.outcome === "created" || delivery.outcome === "throttled") warnIfNoDaemon(await call.connect());
  return { json: delivery, text: () => [describe(delivery)] };
}
