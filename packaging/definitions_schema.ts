import * as z from "zod/mini";
import { ROUTE_PATH_KEYS, routeListKeys } from "../cli/definitions/read_routes.ts";
import { fileSchema, loopKeySchemas } from "../cli/definitions/schema.ts";
import { routeDefinitionSchema } from "../core/routes/route.ts";
import { workflowDefinitionSchema } from "../core/workflows/workflow.ts";
import { writeGenerated } from "./generated.ts";

const { name, ...others } = loopKeySchemas();
const lists = routeListKeys();
const routeField = (
  key: string,
) => [key, z.optional(lists.includes(key) ? z.union([z.string(), z.array(z.string())]) : z.string())];
const items = fileSchema<z.ZodMiniType>({
  loop: z.strictObject({ name, ...z.partial(z.object(others)).shape }),
  workflow: workflowDefinitionSchema(),
  route: z.extend(routeDefinitionSchema(), Object.fromEntries([...lists, ...ROUTE_PATH_KEYS].map(routeField))),
});
// Draft 7 is the one that every editor reads.
const { $schema, ...schema } = z.toJSONSchema(items, { io: "input", target: "draft-7", unrepresentable: "any" });
const document = { $schema, title: "Loops definitions", ...schema, patternProperties: { "^x-": {} } };
await writeGenerated("packaging/loops.schema.json", `${JSON.stringify(document, null, 2)}\n`);
