import { MAX_PAGE } from "../../core/fields.ts";
import type { TemplateSummary } from "../../core/templates/capabilities.ts";
import { templateProblems } from "../../core/templates/check.ts";
import { type TemplateDefinition, templateDefinitionSchema } from "../../core/templates/template.ts";
import type { Answer, Call } from "../command.ts";
import { counted } from "../terminal/format.ts";
import { fields, table } from "../terminal/layout.ts";
import { rendered, type RenderInput, sourceOf } from "./render.ts";

const MAX_FILE_BYTES = 2 * 1024 * 1024;

type Filter = { source?: string };

async function all({ input, connect }: Call<Filter>, check?: boolean): Promise<TemplateSummary[]> {
  const source = sourceOf(input);
  const { app } = await connect();
  const found: TemplateSummary[] = [];
  while (true) {
    const { templates } = await app.listTemplates({ source, check, limit: MAX_PAGE, offset: found.length });
    found.push(...templates);
    if (templates.length < MAX_PAGE) return found;
  }
}

/** Reads a template file, and refuses it with the position of each fault. */
async function read(path: string): Promise<TemplateDefinition> {
  const document = await (await import("../documents/read.bundle.ts")).readDocument(path, MAX_FILE_BYTES);
  const definition = document.parse(templateDefinitionSchema());
  const problems = templateProblems(definition);
  if (problems.length > 0) throw document.refusal(problems);
  return definition;
}

/** `loops templates list` */
export async function list(call: Call<Filter>): Promise<Answer> {
  const templates = await all(call);
  return {
    json: templates,
    text: () =>
      templates.length === 0 ? ["No templates."] : table(templates, [
        { title: "ID", cell: ({ id }) => id },
        { title: "SOURCE", cell: ({ source }) => source },
        { title: "DESCRIPTION", cell: ({ description }) => description, flexible: true },
      ]),
  };
}

/** `loops templates show` */
export async function show({ input, connect }: Call<Filter & { template: string }>): Promise<Answer> {
  const { template } = await (await connect()).app.getTemplate({ id: input.template, source: sourceOf(input) });
  const { id, name, source, description, variables } = template;
  return {
    json: template,
    text: () => [
      ...fields({ Id: id, Name: name, Source: source, Description: description }),
      "",
      ...table(variables.toSorted((a, b) => Number(b.required) - Number(a.required)), [
        { title: "VARIABLE", cell: ({ name }) => name },
        { title: "TYPE", cell: ({ type }) => type },
        { title: "DEFAULT", cell: (variable) => String(variable.default ?? (variable.required ? "(required)" : "")) },
        { title: "DESCRIPTION", cell: ({ description = "" }) => description, flexible: true },
      ]),
    ],
  };
}

/** `loops templates render` */
export async function render({ input, connect }: Call<RenderInput>): Promise<Answer> {
  const workflow = await rendered(input, connect);
  return { json: workflow, text: () => JSON.stringify(workflow, null, 2).split("\n") };
}

/** `loops templates validate` */
export async function validate(call: Call<Filter & { file?: string }>): Promise<Answer> {
  if (call.input.file === undefined) {
    const templates = await all(call, true);
    return { json: { ok: true, templates }, text: () => [`Valid: ${counted(templates.length, "template")}`] };
  }
  const definition = await read(call.input.file);
  const { valid, template } = await (await call.connect()).app.validateTemplate(definition);
  return { json: { ok: valid, template }, text: () => [`Valid: template ${template.id}`] };
}

/** `loops templates import` */
export async function store({ input, connect }: Call<{ file: string; replace?: boolean }>): Promise<Answer> {
  const definition = await read(input.file);
  const answer = await (await connect()).app.importTemplate({ ...definition, replace: input.replace });
  return { json: answer, text: () => [`${answer.replaced ? "Replaced" : "Imported"} template ${definition.id}`] };
}

/** `loops templates remove` */
export async function remove({ input, connect }: Call<{ template: string }>): Promise<Answer> {
  const answer = await (await connect()).app.deleteTemplate({ id: input.template });
  return { json: answer, text: () => [`Removed template ${answer.template.id}`] };
}
