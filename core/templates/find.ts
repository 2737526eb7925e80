import { LoopsError, quote } from "../errors.ts";
import type { Store } from "../ports.ts";
import { didYouMean } from "../suggest.ts";
import { type Template, templateDefinitionSchema } from "./template.ts";

let builtins: Template[] | undefined;

/** The templates that come with Loops. */
export async function builtinTemplates(): Promise<Template[]> {
  if (builtins) return builtins;
  const { FILES } = await import("./builtin_templates.bundle.ts");
  const schema = templateDefinitionSchema();
  return builtins = FILES.map((file) => ({ ...schema.parse(JSON.parse(file), { jitless: true }), source: "builtin" }));
}

/** The built-in templates, then the custom ones by id. */
export async function allTemplates(store: Store): Promise<Template[]> {
  const stored = await store.all("templates");
  return [
    ...await builtinTemplates(),
    ...stored.map(({ definition }): Template => ({ ...definition, source: "custom" })),
  ];
}

/** The template with this id or name. Without a store, only a built-in one. */
export async function findTemplate(store: Store | undefined, reference: string, source = "all"): Promise<Template> {
  const fits = (template: Template): boolean =>
    (source === "all" || template.source === source) && (template.id === reference || template.name === reference);
  const builtin = (await builtinTemplates()).find(fits);
  if (builtin) return builtin;
  const [stored] = source === "builtin" ? [] : await store?.get("templates", [reference]) ?? [];
  if (stored) return { ...stored.definition, source: "custom" };
  const all = store ? await allTemplates(store) : await builtinTemplates();
  const named = all.find(fits);
  if (named) return named;
  const others = all.map(({ id }) => id).filter((id) => id !== reference);
  throw new LoopsError("TEMPLATE_NOT_FOUND", `Template ${quote(reference)} not found${didYouMean(reference, others)}`);
}
