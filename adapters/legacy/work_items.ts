import * as z from "zod/mini";
import { contextOf, type LoopsApplication } from "../../core/application.ts";
import { invalid } from "../../core/errors.ts";
import { text } from "../../core/fields.ts";
import type { Context } from "../../core/ports.ts";
import { expectEvent, expectItem } from "../../core/routes/expected.ts";
import { routeNameSchema } from "../../core/routes/route.ts";
import { invocationView, workItemView } from "../../core/routes/view.ts";
import { validate } from "../../core/validate.ts";
import { readBody } from "../http/body.ts";

const MAX_BODY_BYTES = 64 * 1024;

const word = () => text(500, 1);
const refSchema = () =>
  z.object({ kind: word(), ...z.partial(z.object({ id: word(), dedupeKey: word(), path: text(4096) })).shape });

const invocationSchema = () =>
  z.object({
    sourceRef: refSchema(),
    subjectRef: refSchema(),
    intent: z.enum(["route", "mutate", "review", "evaluate", "report"]),
    templateId: z.optional(word()),
  });

const itemSchema = () =>
  z.object({
    routeKey: routeNameSchema(),
    idempotencyKey: word(),
    invocationId: word(),
    sourceType: word(),
    sourceRef: word(),
    subjectRef: word(),
    status: z._default(z.enum(["queued", "deferred"]), "queued"),
    ...z.partial(z.object({ projectKey: text(4096), projectGroup: word(), routeScope: word() })).shape,
  });

async function recordInvocation(context: Context, body: unknown): Promise<object> {
  const { sourceRef: source, subjectRef: subject, templateId = "" } = await validate(invocationSchema(), body);
  const { dedupeKey = crypto.randomUUID(), id = dedupeKey } = source;
  const invocation = await expectEvent(context, JSON.stringify([source.kind, dedupeKey]), {
    event: { id, type: source.kind, source: "api" },
    settings: { kind: subject.kind === "task" ? "todos-task" : "generic" },
    templateId,
    idempotencyKey: dedupeKey,
    subjectRef: subject.id ?? subject.path ?? subject.kind,
    projectPath: subject.path ?? "",
  });
  return { invocation: invocationView(invocation) };
}

async function recordItem(context: Context, body: unknown): Promise<object> {
  return { workItem: workItemView(await expectItem(context, await validate(itemSchema(), body))) };
}

/** The two writes with which a 0.4 client keeps the books of its own admission. Neither starts a run. */
export const LEGACY_POSTS = Object.entries({ "/v1/invocations": recordInvocation, "/v1/work-items": recordItem })
  .map(([path, record]) => ({
    path,
    async answer(app: LoopsApplication, request: Request): Promise<object> {
      const context = contextOf(app);
      if (!context) throw invalid(`Cannot serve POST ${path} through a client: use "loops api serve"`);
      return await record(context, await readBody(request, MAX_BODY_BYTES));
    },
  }));
