// @ts-types="@modelcontextprotocol/sdk/types"
import type { Tool as Listing } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod/mini";
import type { Tool } from "./tool.ts";

type Schema = z.core.JSONSchema.JSONSchema;

/** A model pays for every byte of the tool list, and these tell it little. Calls are still checked against them. */
const NOISE = new Set(["$schema", "minLength", "maxLength", "maxItems", "propertyNames", "additionalProperties"]);

function withoutNoise(schema: Schema): Schema {
  return JSON.parse(JSON.stringify(schema, function (key, value) {
    const isHuge = (key === "maximum" || key === "minimum") && Math.abs(value) > 1e9;
    return isHuge || NOISE.has(key) && typeof this.type === "string" && !value?.type ? undefined : value;
  }));
}

/** The type of each field of an answer. Records inside it are described in the manual. */
function outline({ properties = {}, required }: Schema): Listing["outputSchema"] {
  const types = Object.entries(properties).map(([name, field]) => [name, { type: (field as Schema).type }]);
  return { type: "object", properties: Object.fromEntries(types), required };
}

/** A tool as `tools/list` shows it. */
export function listingOf(name: string, { description, mutates, input, output, cursors }: Tool): Listing {
  const paging = cursors && { nextPage: z.optional(z.object({})) };
  return {
    name,
    description,
    inputSchema: withoutNoise(z.toJSONSchema(z.object(input), { io: "input" })) as Listing["inputSchema"],
    outputSchema: outline(z.toJSONSchema(z.object({ ...output, ...paging }))),
    annotations: mutates ? { readOnlyHint: false } : { readOnlyHint: true, openWorldHint: false },
  };
}
