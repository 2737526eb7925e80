import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parseDocument } from "../../cli/documents/read.bundle.ts";
import { workflowIn } from "../../cli/workflows/file.ts";
import { Cli } from "../support/cli.ts";

const fixture = (name: string) => fileURLToPath(new URL(`../fixtures/workflows/${name}`, import.meta.url));

/** A file whose second step, `b`, goes on from line 6 with these lines. */
const fileWith = (...lines: string[]) =>
  ["name: f", "steps:", "  - id: a", "    target: { type: command, command: x }", "  - id: b"]
    .concat(lines.map((line) => `    ${line}`)).join("\n");
const TARGET = "target: { type: command, command: x }";
const running = (
  command: string,
  args: string,
) => ["target:", "  type: command", `  command: ${command}`, `  args: ${args}`];

function check(text: string) {
  const document = parseDocument("f.yaml", text);
  return workflowIn(document, document.value);
}

Deno.test("each fault in a workflow file is named with its position", async () => {
  for (
    const [text, message] of [
      [fileWith(TARGET, "dependsOn: [a, b]"), "7:20: The steps depend on each other in a cycle: b -> b"],
      [fileWith(TARGET, "dependsOn: [aa]"), '7:17: Unknown step "aa"; did you mean "a"?'],
      [fileWith(TARGET, "needs: [a]"), '7:5: Unknown key "needs"'],
      [fileWith("target: { type: command, command: x, shel: true }"), '6:42: Unknown key "shel"'],
      [fileWith(TARGET).replace("id: b", "id: a"), '5:5: Two steps have the id "a"'],
      [fileWith(TARGET, "retryDelay: soon"), "7:5: Cannot"],
      [fileWith("when: always"), "5:5: steps.1.target: is missing"],
      [
        fileWith(...running("x", '["${{ steps.a.outputs.v }}"]')),
        '9:14: Cannot use the outputs of step "a": this step',
      ],
      [
        fileWith(...running("x", '["${{ steps.z.outputs.v }}"]')),
        '9:14: Cannot use the outputs of step "z": there is no',
      ],
      [fileWith(...running("x", '["${{ inputs.v }}"]')), '9:14: Cannot read the reference "inputs.v"'],
      [
        fileWith(...running("echo ${{ input.v }}", "[]"), "  shell: true"),
        "8:7: A reference cannot be part of a shell",
      ],
      [fileWith(...running("bash", '[-ec, "echo ${{ input.v }}"]')), "9:19: A reference cannot be part of a shell"],
      [fileWith(...running("env", '[sh, -c, --, "${{ input.v }}"]')), "9:26: A reference cannot be part of a shell"],
      [
        fileWith(...running("x", "[]"), "  cwd: ${{ input.v }}"),
        "10:7: A reference works only in env, args and prompt",
      ],
      [fileWith("target: { type: agent, provider: claude, promptFile: gone.md }"), "6:46: Cannot read the prompt file"],
    ]
  ) {
    const error = await check(text).then(() => assert.fail(`accepted:\n${text}`), (error) => error);
    assert.ok(error.message.startsWith(`f.yaml:${message}`), `${error.message}\nis not\n${message}`);
  }
});

Deno.test("a reference may be a script's argument, and other tools' braces are left alone", async () => {
  await check(fileWith(...running("sh", `[-c, 'echo "$1" \${{ github.sha }}', sh, "\${{ input.v }}"]`)));
});

Deno.test("a refused file gives a line for each fault, and creates nothing", async () => {
  await using cli = new Cli();
  const { code, stderr } = await cli.run(["workflows", "create", "-"], { stdin: fileWith(TARGET, "x: 1", "y: 2") });
  assert.deepEqual([code, stderr], [64, 'error: stdin:7:5: Unknown key "x"\nerror: stdin:8:5: Unknown key "y"\n']);
  const missing = await cli.run(["workflows", "validate", "-", "--name", "g"], { stdin: fileWith(TARGET) });
  assert.equal(missing.stdout, 'Workflow "g" is valid: 2 steps\n');
  assert.ok(!existsSync(cli.dataDir));
  const preflight = await cli.run(["workflows", "create", "-", "--preflight"], { stdin: fileWith(TARGET) });
  assert.match(preflight.stderr, /^error: Step "a": .*"x"/);
  assert.deepEqual(await cli.json(["workflows", "list"]), []);
});

Deno.test("files of 0.4 load, and run in the order that they did", async () => {
  await using cli = new Cli();
  assert.equal(
    (await cli.json(["workflows", "create", fixture("agents-0.4.json")])).steps[1].target.provider,
    "codewith",
  );
  await cli.text(["workflow", "create", fixture("build-0.4.json")]);
  const { stdout, stderr } = await cli.run(["workflows", "run", "build"]);
  assert.equal(stdout, "compile hello\ntest\nship\n");
  assert.match(stderr, /^==> compile\n==> test\n==> lint\n==> ship\nRun \w+ succeeded/);
});

Deno.test("a prompt file is read from beside the workflow file", async () => {
  await using cli = new Cli();
  await Deno.mkdir(`${cli.dir}/flows`);
  await Deno.writeTextFile(`${cli.dir}/flows/p.md`, "Review.");
  await Deno.writeTextFile(
    `${cli.dir}/flows/f.yaml`,
    fileWith("target: { type: agent, provider: claude, promptFile: p.md }"),
  );
  const { prompt, promptSource } = (await cli.json(["workflows", "create", "flows/f.yaml"])).steps[1].target;
  assert.deepEqual([prompt, promptSource.path], ["[redacted 7 chars]", `${cli.dir}/flows/p.md`]);
});
