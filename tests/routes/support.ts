import { createHmac } from "node:crypto";

/** An envelope with this id. */
export const event = (id: string, data = {}) => ({ id, type: "check.failed", source: "ci", data });

/** The envelope of a task that opts in. */
export const task = (id: string, fields = {}) => ({
  id: `event-${id}`,
  type: "task.created",
  source: "todos",
  data: { id, title: "Mend it", tags: ["auto:route"], ...fields },
});

/** A template whose steps are these shell lines, by id. Each has the event's id in `$EVENT`. */
export function shellTemplate(id: string, lines: Record<string, string>) {
  const steps = Object.entries(lines).map(([step, command]) => ({
    id: step,
    target: { type: "command", shell: true, command, env: { EVENT: "${eventId}" } },
  }));
  return { id, name: id, variables: [{ name: "eventId", required: true }], workflow: { steps } };
}

/** The signature that GitHub would give a body. */
export const sign = (secret: string, body: string) =>
  `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;

/** Posts a body as GitHub does. */
export async function postSigned(url: string, secret: string, body: string, headers = {}) {
  const response = await fetch(url, {
    method: "POST",
    body,
    headers: { "content-type": "application/json", "x-hub-signature-256": sign(secret, body), ...headers },
  });
  return { status: response.status, ...await response.json() };
}

/** Writes a shell script that stands in for a program. */
export function standIn(directory: string, name: string, script: string): void {
  Deno.mkdirSync(directory, { recursive: true });
  Deno.writeTextFileSync(`${directory}/${name}`, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
}

/** What a 0.4 client posts as an invocation, and as the work item of the event with this id. */
export const OLD_INVOCATION = {
  sourceRef: { kind: "event", id: "a", dedupeKey: "a" },
  subjectRef: { kind: "repo", path: "/src/a" },
  intent: "route",
};
export const oldItem = (id: string, invocationId: string) => ({
  routeKey: "generic-event",
  idempotencyKey: `generic-event:ci:check.failed:${id}`,
  invocationId,
  sourceType: "check.failed",
  sourceRef: id,
  subjectRef: id,
  priority: 0,
});
