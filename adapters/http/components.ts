import type { Schema } from "./routes.ts";

const REFERENCE = "#/components/schemas/";

/** `listLoops` as `ListLoops`, and `task_ids` as `TaskIds`. */
export function pascalCase(name: string): string {
  return name.replace(/(?:^|[\W_]+)(\w)/g, (_, letter: string) => letter.toUpperCase());
}

const singular = (name: string) => name.replace(/ies$/, "y").replace(/(?<![su])s$/, "");

interface Shape {
  schema: Schema;
  /** Shared by every user, and filled in once all of them are known. */
  reference: { $ref: string };
  /** What each user would call it. */
  votes: string[];
  /** Goes in front of the name if another shape has it. */
  owner: string;
}

/** Names the shapes inside schemas after the fields that hold them, so that each is written once. */
export class Components {
  readonly #shapes = new Map<string, Shape>();
  readonly #definitions: Record<string, Schema> = {};

  /** `schema` with references in place of its inner shapes, whose names end in `suffix`. */
  lift(schema: Schema, owner: string, suffix = ""): Schema {
    // A recursive schema refers to its own definitions, which must move with it.
    const moved = JSON.stringify(schema).replaceAll('"$ref":"#/$defs/', `"$ref":"${REFERENCE}${owner}${suffix}`);
    const { $defs = {}, ...rest }: Schema & { $defs?: Record<string, Schema> } = JSON.parse(moved);
    for (const [name, definition] of Object.entries($defs)) this.#definitions[owner + suffix + name] = definition;
    return this.#inside(rest, "", owner, suffix);
  }

  /** A reference to `schema`, with a vote for its name. */
  refer(schema: Schema, name: string, owner = ""): Schema {
    const text = JSON.stringify(schema);
    const shape = this.#shapes.get(text) ?? { schema, reference: { $ref: `${this.#shapes.size}` }, votes: [], owner };
    this.#shapes.set(text, shape);
    shape.votes.push(name);
    return shape.reference;
  }

  /** Settles the names and returns the shapes. The most used shape chooses first, and takes its commonest name. */
  finish(): Record<string, Schema> {
    const named = { ...this.#definitions };
    const shapes = [...this.#shapes.values()].sort((a, b) => b.votes.length - a.votes.length);
    for (const { schema, reference, votes, owner } of shapes) {
      const wanted = [...Map.groupBy(votes, (vote) => vote).values()].sort((a, b) => b.length - a.length)[0]![0]!;
      let name = wanted in named ? owner + wanted : wanted;
      for (let count = 2; name in named; count++) name = owner + wanted + count;
      named[name] = schema;
      reference.$ref = REFERENCE + name;
    }
    return Object.fromEntries(Object.entries(named).sort(([a], [b]) => a < b ? -1 : 1));
  }

  #inside(schema: Schema, field: string, owner: string, suffix: string): Schema {
    const { properties, items, anyOf, oneOf } = schema;
    const lifted = (inner: Schema, name: string, parent: string) => {
      const result = this.#inside(inner, name, parent, suffix);
      return inner.properties || inner.oneOf ? this.refer(result, name + suffix, parent) : result;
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
