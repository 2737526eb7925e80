import assert from "node:assert/strict";
import { BundleFile } from "../../adapters/bundles/file.ts";
import { hashOf } from "../../adapters/bundles/hash.ts";
import { apply } from "../../cli/definitions/apply.bundle.ts";
import { parseValue } from "../../cli/documents/parse.ts";
import { parseDocument } from "../../cli/documents/read.bundle.ts";
import { workflowIn } from "../../cli/workflows/file.ts";
import { invalid } from "../../core/errors.ts";
import { variablesOf } from "../../core/templates/agents.ts";
import { FILES } from "../../core/templates/builtin_templates.bundle.ts";
import { checkTemplate } from "../../core/templates/check.ts";
import { renderDefinition } from "../../core/templates/render.ts";
import { templateDefinitionSchema } from "../../core/templates/template.ts";
import { validate } from "../../core/validate.ts";
import { Scenario } from "../support/scenario.ts";
import { sqliteFactory } from "../support/stores.ts";
import { anyValue } from "./mutate.ts";
import { CRASH, fuzzParser } from "./parser.ts";

const textOf = (path: string) => Deno.readTextFileSync(new URL(path, import.meta.url));
/** Each file as text, to try its syntax, and as a value, to get past that. */
const bothForms = (texts: string[]) => texts.flatMap((text) => [text, parseValue("sample", text)]);
const asText = (input) => typeof input === "string" ? input : JSON.stringify(input);

// It has no host and no worker, so no file is looked for and nothing is run.
let scenario: Scenario;
Deno.test.beforeAll(async () => void (scenario = new Scenario(await sqliteFactory())));
Deno.test.afterAll(() => scenario.opened.close());

const CRONTAB = 'A = "b"\nMAILTO=ops\nCRON_TZ=Asia/Tokyo\n# Note\n*/90 1-5 * * mon root x \\% y % in\n@reboot root z\n';

fuzzParser("crontabs", 600, [CRONTAB, textOf("../fixtures/crontab.txt")], async (text, random) => {
  const { jobs } = await scenario.app.importCrontab({ text, user: random.pick("root", undefined) });
  const names = jobs.flatMap(({ loop }) => loop?.name ?? []);
  assert.equal(new Set(names).size, names.length);
});

const DEFINITIONS = ["agents", "release", "server"].map((name) => textOf(`../../examples/${name}.yaml`));

fuzzParser("definition files", 600, bothForms(DEFINITIONS), async (input, _random, dir) => {
  Deno.writeTextFileSync(`${dir}/loops.yaml`, asText(input));
  const { json, text } = await apply({
    input: { file: `${dir}/loops.yaml`, dryRun: true },
    env: { HOME: dir, PATH: "/bin" },
    plan: { kind: "embedded_client" },
    connect: () => scenario,
  });
  assert.ok(text().length > json.changes.length);
});

const WORKFLOWS = ["agents", "build"].map((name) => textOf(`../fixtures/workflows/${name}-0.4.json`));

fuzzParser("workflow files", 600, bothForms(WORKFLOWS), async (input, _random, dir) => {
  const document = parseDocument(`${dir}/flow.yaml`, asText(input));
  const definition = await workflowIn(document, document.value);
  assert.deepEqual(await workflowIn(document, JSON.parse(JSON.stringify(definition))), definition);
});

const templateSchema = templateDefinitionSchema();
const TEMPLATES = FILES.map((text) => templateSchema.parse(JSON.parse(text)));
const requiredOf = ({ variables }) => ({
  projectPath: "/project",
  ...Object.fromEntries(variables.filter(({ required }) => required).map(({ name }) => [name, "/a"])),
});

fuzzParser("templates", 1000, TEMPLATES, async (input) => {
  const template = await validate(templateSchema, input);
  await checkTemplate(template);
  const { steps } = await renderDefinition(template, requiredOf(template), { ignoreUndeclared: true });
  assert.ok(steps.length > 0);
});

fuzzParser("template variables", 1000, ["a,b", "/a/b", "15m", "true", '{"a":[1]}', "codex"], async (text, random) => {
  const template = random.pick(...TEMPLATES);
  const { name } = random.pick(...variablesOf(template));
  const given = { ...requiredOf(template), [name]: random.oneIn(4) ? anyValue(random) : text };
  const { steps } = await renderDefinition(template, given, { ignoreUndeclared: true, cwd: "/" });
  assert.ok(steps.length > 0);
});

const BUNDLE = {
  schema: "a",
  counts: { a: [1] },
  data: { loops: [{ id: 'a"]\\', args: [[], {}] }, { id: "é" }], runs: [] },
};

fuzzParser("bundle files", 1500, bothForms([JSON.stringify(BUNDLE, null, 1)]), (input, _random, dir) => {
  Deno.writeTextFileSync(`${dir}/bundle.json`, asText(input));
  using file = Deno.openSync(`${dir}/bundle.json`);
  let read;
  try {
    const bundle = new BundleFile(file);
    hashOf(bundle, () => {});
    read = {
      ...bundle.header,
      data: Object.fromEntries(bundle.sections.map((name) => [name, [...bundle.rows(name)]])),
    };
  } catch (error) {
    // The command that opens the file makes a refusal of these.
    assert.doesNotMatch(error.message, CRASH);
    throw invalid(error.message);
  }
  assert.deepEqual(read, JSON.parse(new TextDecoder().decode(Deno.readFileSync(`${dir}/bundle.json`))));
});
