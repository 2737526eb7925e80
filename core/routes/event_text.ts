import { quote } from "../errors.ts";
import { variablesOf } from "../templates/agents.ts";
import { mapStrings, namesIn } from "../templates/placeholders.ts";
import type { TemplateDefinition } from "../templates/template.ts";

/** The variables whose text the sender of an event writes. */
const WRITTEN = new Set([
  ...["eventId", "eventType", "eventSource", "eventSubject", "eventMessage", "eventJson"],
  ...["taskId", "taskTitle", "taskDescription", "projectGroup"],
]);
/** Those that the sender can only choose inside the route's roots. */
const CONFINED = new Set(["projectPath", "routeProjectPath", "todosProjectPath"]);

/** Where text is only read. Anywhere else it would choose a directory, a provider, a right or a limit. */
const READ_ONLY =
  /^(?:steps\.\d+\.)?(?:name|description|goal\.objective)$|^steps\.\d+\.target\.(?:prompt|message|stdin|args|env|routing)\b/;

/** Why a template would let an event's text do more than be read, if it would. */
export function misuseOfEvent(template: TemplateDefinition): string | undefined {
  const command = variablesOf(template)
    .find(({ name, type }) => type === "command" && (WRITTEN.has(name) || CONFINED.has(name)));
  if (command) return `it would run ${quote(command.name)}, which comes from the event, as a command`;
  let misuse: string | undefined;
  mapStrings(template.workflow, (text, path) => {
    const name = READ_ONLY.test(path.join(".")) ? undefined : namesIn(text).find((name) => WRITTEN.has(name));
    if (name) misuse ??= `${quote(name)} comes from the event, so it cannot decide ${path.join(".")}`;
  });
  return misuse;
}
