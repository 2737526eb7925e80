import { invalid, quote } from "../errors.ts";
import { Fields } from "./event.ts";
import type { Request } from "./item.ts";
import { ineligibilityOf, pullRequestOf, reviewOf, taskIdOf } from "./task.ts";

const MAX_EVENT_LENGTH = 512 * 1024;
/** PostgreSQL cannot index much more. */
const MAX_KEY_BYTES = 2000;

/** What makes two deliveries the same work. */
export interface Identity {
  routeKey: string;
  idempotencyKey: string;
  /** The idempotency key, and any other under which the same work may have been recorded. */
  keys: string[];
  subjectRef: string;
  taskId?: string;
  /** Why the route takes no such event. */
  ineligible?: string;
}

function ofTask({ event, settings, registryProject }: Request): Identity {
  const fields = new Fields(event);
  const taskId = taskIdOf(fields);
  const request = pullRequestOf(fields);
  const keys = [
    ...request ? [`todos-task:pr:${request.repo}#${request.number}`] : [],
    registryProject ? `todos-task:${registryProject}:${taskId}` : `todos-task:${taskId}`,
  ];
  const ineligible = ineligibilityOf(fields) ?? reviewOf(settings, fields).obstacle;
  // All routes share this key, so that two of them never work on one task.
  return { routeKey: "todos-task", idempotencyKey: keys[0]!, keys, subjectRef: taskId, taskId, ineligible };
}

function ofEvent({ event: { source, type, id, subject }, routeName }: Request): Identity {
  const idempotencyKey = `generic-event:${source}:${type}:${id}`;
  return { routeKey: routeName ?? "generic-event", idempotencyKey, keys: [idempotencyKey], subjectRef: subject || id };
}

/** Names the work that an event asks for, or refuses the event. */
export function identify(request: Request): Identity {
  const { event, settings: { kind, eventType } } = request;
  if (JSON.stringify(event).length > MAX_EVENT_LENGTH) {
    throw invalid(`Cannot route an event of more than ${MAX_EVENT_LENGTH} characters`);
  }
  const identity = kind === "todos-task" ? ofTask(request) : ofEvent(request);
  if (identity.keys.some((key) => new TextEncoder().encode(key).length > MAX_KEY_BYTES)) {
    throw invalid(`Cannot route the event: its idempotency key is longer than ${MAX_KEY_BYTES} bytes`);
  }
  if (eventType?.length && !eventType.some((type) => `${event.type}.`.startsWith(`${type}.`))) {
    identity.ineligible = `The route takes no events of type ${quote(event.type)}`;
  }
  return identity;
}
