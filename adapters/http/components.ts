import type { Schema } from "./routes.ts";

/** `listLoops` as `ListLoops`, and `task_ids` as `TaskIds`. */
export function pascalCase(name: string): string {
  return name.replace(/(?:^|[\W_]+)(\w)/g, (_, letter: string) => letter.toUpperCase());
}

const singular = (name: string) => name.replace(/ies$/, "y").replace(/(?<![su])s$/, "");

/** Names the shapes inside schemas after the field that holds them, so that each is written once. */
export class Components {
  readonly schemas: Record<string, Schema> = {};
  readonly #names = new Map<string, string>();

  /** `schema` with references in place of its inner shapes. Their names end in `suffix`, and on a clash start with `owner`. */
  lift(schema: Schema, owner: string, suffix = ""): Schema {
    // A recursive schema refers to its own definitions, which must move with it.
    const moved = JSON.stringify(schema).replaceAll(
      '"$ref":"#/$defs/',
      `"$ref":"#/components/schemas/${owner}${suffix}`,
    );
    const { $defs = {}, ...rest }: Schema & { $defs?: Record<string, Schema> } = JSON.parse(moved);
    for (const [name, definition] of Object.entries($defs)) this.schemas[owner + suffix + name] = definition;
    return this.#inside(rest, "", owner, suffix);
  }

  /** A reference to `schema`, under the name that it already has or else the first free one. */
  name(schema: Schema, ...candidates: [string, ...string[]]): Schema {
    const text = JSON.stringify(schema);
    let name = this.#names.get(text) ?? candidates.find((candidate) => !(candidate in this.schemas));
    for (let count = 2; name === undefined; count++) {
      if (!(candidates[0] + count in this.schemas)) name = candidates[0] + count;
    }
    this.#names.set(text, name);
    this.schemas[name] = schema;
    return { $ref: `#/components/schemas/${name}` };
  }

  #inside(schema: Schema, field: string, owner: string, suffix: string): Schema {
    const { properties, items, anyOf, oneOf } = schema;
    const lifted = (inner: Schema, name: string, parent: string) => {
      const result = this.#inside(inner, name, parent, suffix);
      return inner.properties || inner.oneOf ? this.name(result, name + suffix, parent + name + suffix) : result;
    };
    const fields = Object.entries(properties ?? {})
      .map(([key, inner]) => [key, lifted(inner, pascalCase(key), field || owner)]);
    return {
      ...schema,
      ...(properties && { properties: Object.fromEntries(fields) }),
      ...(items && { items: lifted(items, singular(field), owner) }),
      ...(anyOf && { anyOf: anyOf.map((inner) => lifted(inner, field || owner, owner)) }),
      ...(oneOf && { oneOf: oneOf.map((inner) => this.#inside(inner, field, owner, suffix)) }),
    };
  }
}
