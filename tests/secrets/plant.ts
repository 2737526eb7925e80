import assert from "node:assert/strict";
import { Receiver } from "../alerts/support.ts";
import { mockModel } from "../goals/model.ts";
import { postSigned, standIn } from "../routes/support.ts";
import { type Cli, eventually } from "../support/cli.ts";
import { Secrets } from "./secrets.ts";

/** Keeps all that a job was given in a witness file, prints it, and ends with it, as a careless job would. */
const BLAB = 'said="$(cat) $* $(env | grep -v ^PLAIN= | tr "\\n" " ")"; echo "$said $PLAIN" >> "$HOME/witness"';
const SCRIPTS = {
  blab: `${BLAB}; echo "$said"; echo "$said" >&2; exit \${STATUS:-0}`,
  claude:
    `${BLAB}; printf '{"type":"result","is_error":%s,"result":"%s"}\\n' "\${FAILS:-false}" "$(echo $said | tr -d '"\\\\')"`,
  systemctl: "true",
};

/** An ordinary name and shape: a setting as far as anyone can tell, which a definitions file must keep. */
export const SETTINGS = ["variable with a plain name", "plain prompt"];

/** Rendering gives a writer the whole workflow. */
export const RENDERED = ["template default", "template's variable", "template argument", "--var"];

/** A secret in every place that takes one, on the authority that `env` names. */
export class Planted {
  readonly secrets = new Secrets();
  readonly receiver = new Receiver();
  readonly model = mockModel([
    () => Response.json({ error: { message: this.secrets.plain("goal key") } }, { status: 401 }),
  ]);
  env = {};

  constructor(readonly cli: Cli) {
    const { secrets } = this;
    for (const [name, script] of Object.entries(SCRIPTS)) standIn(`${cli.dir}/bin`, name, script);
    standIn(`${cli.dir}/bin`, "accounts", `echo export ACCOUNT_TOKEN=${secrets.plain("account variable")}`);
    cli.env.PATH = `${cli.dir}/bin:${cli.env.PATH}`;
  }

  /** What a daemon or runner starts with. */
  worker() {
    const { secrets, model: { env: { LOOPS_GOAL_BASE_URL } } } = this;
    return {
      env: {
        LOOPS_GOAL_BASE_URL,
        LOOPS_GOAL_API_KEY: secrets.plain("goal key"),
        OWN_SECRET: secrets.plain("worker variable"),
      },
      flags: ["--env-file", this.file("worker.env", `WORKER_TOKEN=${secrets.plain("worker's env file")}`)],
    };
  }

  file(name: string, content): string {
    Deno.writeTextFileSync(`${this.cli.dir}/${name}`, typeof content === "string" ? content : JSON.stringify(content));
    return `${this.cli.dir}/${name}`;
  }

  /** Runs a command, searches what it printed, and returns that. */
  async loops(args: string[], { env = {}, meant = [], source = `loops ${args.slice(0, 2).join(" ")}` } = {}) {
    const ended = await this.cli.run(args, { env: { ...this.env, ...env } });
    this.secrets.search(source, ended.stdout + ended.stderr, meant);
    return ended;
  }

  async #must(...args: string[]) {
    const { code, stdout, stderr } = await this.loops([...args, "--json"]);
    assert.equal(code, 0, stderr);
    return JSON.parse(stdout);
  }

  #notify(): string[] {
    const { secrets, receiver } = this;
    const urls = ["webhook", "slack", "discord", "ntfy", "ping"].map((kind) =>
      `${kind}:${receiver.url(`/${secrets.plain(`${kind} URL`)}`)}`
    );
    const refusing = receiver.url(`/refuse?key=${secrets.plain("URL query")}`)
      .replace("//", `//user:${secrets.plain("URL password")}@`);
    // Such a receiver, and such a command, repeat what they were given.
    receiver.answer = ({ url }) => new Response(url, { status: url.includes("/refuse") ? 400 : 200 });
    return [...urls, refusing, `command:STATUS=1 blab ${secrets.token("alert command")} < /dev/null`];
  }

  #definitions() {
    const plain = (place: string) => this.secrets.plain(place), token = (place: string) => this.secrets.token(place);
    const blab = (fields = {}) => ({ type: "command", command: "blab", ...fields });
    const outputs = `printf 'token=%s\\nurl=%s\\n' "$STEP_TOKEN" ${token("step output")} >> "$LOOPS_OUTPUT"`;
    const steps = [
      {
        id: "make",
        description: token("step description"),
        target: blab({ command: outputs, shell: true, env: { STEP_TOKEN: plain("step variable") } }),
      },
      {
        id: "use",
        dependsOn: ["make"],
        target: blab({
          args: ["${{ input.API_TOKEN }}", "${{ steps.make.outputs.token }}", "${{ steps.make.outputs.url }}"],
        }),
      },
      { id: "ask", dependsOn: ["use"], target: { type: "approval", message: token("approval message") } },
    ];
    const agent = { provider: "claude", prompt: `${plain("plain prompt")} ${token("prompt")}`, cwd: this.cli.dir };
    const loops = [
      {
        name: "job",
        description: token("description"),
        cmd: `blab ${token("command")} $(echo ${plain("variable")}) postgres://user:${
          plain("DSN in a command")
        }@db.invalid`,
        stdin: token("stdin"),
        when: `true ${token("condition")} ${plain("variable")}`,
        env: {
          STATUS: "1",
          API_TOKEN: plain("variable"),
          PLAIN: plain(SETTINGS[0]),
          DB: `redis://:${plain("DSN in a variable")}@db.invalid`,
        },
        envFile: this.file("job.env", `FILE_SECRET=${plain("env file")}`),
        account: "work",
        accountTool: "claude",
        notify: this.#notify(),
      },
      { name: "missing", cmd: `/no/such/${token("missing program")}`, noShell: true, args: [token("argument")] },
      {
        name: "agent",
        ...agent,
        prompt: token("prompt"),
        account: "work",
        env: { FAILS: "true", A_KEY: plain("agent variable") },
      },
      { name: "idle", ...agent, paused: true },
      {
        name: "checked",
        ...agent,
        prompt: undefined,
        promptFile: this.file("prompt", token("prompt file")),
        goal: token("objective"),
        goalCheck: `STATUS=1 blab ${token("goal check")}`,
        goalMaxTurns: 2,
      },
      { name: "planned", cmd: "true", goal: "Done" },
      {
        name: "flowing",
        workflow: "flow",
        input: { API_TOKEN: plain("workflow input") },
        notify: [this.receiver.url()],
      },
    ].map((loop) => ({ every: "1d", ...loop }));
    const route = {
      name: "hook",
      description: token("route description"),
      projectPath: this.cli.dir,
      template: "own",
      var: { apiToken: plain("route variable") },
    };
    return { loops, workflows: [{ name: "flow", description: token("workflow description"), steps }], routes: [route] };
  }

  #template() {
    const { secrets } = this;
    const env = {
      API_TOKEN: "${apiToken}",
      OTHER_TOKEN: "${otherToken}",
      EVENT: "${eventJson?}",
      FIXED_TOKEN: secrets.plain("template's variable"),
    };
    const variables = [{ name: "apiToken" }, { name: "otherToken", default: secrets.plain("template default") }, {
      name: "eventJson",
    }];
    const target = { type: "command", command: "blab", args: [secrets.token("template argument")], env };
    return {
      id: "own",
      name: "own",
      description: secrets.token("template description"),
      variables,
      workflow: { steps: [{ id: "only", target }] },
    };
  }

  /** Stores everything, and has the worker that is running run it. `url` serves the authority's API. */
  async plant(app, url: string): Promise<void> {
    const { secrets } = this;
    await this.#must("templates", "import", this.file("template.json", this.#template()));
    await this.#must("apply", this.file("loops.json", this.#definitions()));
    await this.#must(
      "workflows",
      "create",
      "--template",
      "own",
      "--var",
      `apiToken=${secrets.plain("template value")}`,
    );
    await this.#must("notify", "default", "--notify", this.receiver.url(`/${secrets.plain("default alert URL")}`));
    await this.#must("routes", "secret", "hook", "--file", this.file("secret", secrets.plain("route secret")));
    const crontab = `CRON_TOKEN=${secrets.plain("crontab variable")}\n# ${secrets.token("crontab comment")}\n` +
      `@yearly ${secrets.token("crontab program")} ${secrets.token("crontab line")} % ${
        secrets.token("crontab input")
      }`;
    await this.#must("import", "--crontab", this.file("crontab", crontab), "--apply");
    secrets.note("alert signing key", (await app.revealAlertSecret({})).secret.slice(6, -2));
    const event = {
      id: "a",
      type: "a",
      source: "a",
      subject: secrets.token("event subject"),
      data: { a: secrets.token("event") },
    };
    const delivery = await postSigned(
      `${url}/v1/routes/hook/events`,
      secrets.plain("route secret"),
      JSON.stringify(event),
    );
    secrets.search("a webhook's answer", delivery);
    assert.equal(delivery.outcome, "created");
    for (const loop of ["job", "missing", "agent", "checked", "planned"]) {
      await this.loops(["run-now", loop, "--show-output"]);
    }
    const { run } = await app.runNow({ id: "flowing", mode: "schedule" });
    await eventually(
      "the approval",
      async () => (await app.listParts({ id: run.id })).runs.some((part) => part.awaitsApproval),
    );
    await this.#must("workflows", "reject", run.id, "ask", "--reason", secrets.token("reason"));
    const receipt = { run_id: run.id, summary: secrets.token("receipt"), stdout: secrets.token("receipt output") };
    await this.#must("receipts", "write", "--file", this.file("receipt.json", receipt));
    await eventually(
      "every alert to be tried",
      async () => (await app.listAlerts({})).deliveries.every(({ attempts }) => attempts > 0),
    );
    await eventually(
      "the event's work",
      async () => (await app.listWorkItems({ status: "succeeded" })).workItems.length,
    );
  }

  /** Searches what the receivers got, and checks that the jobs did get their secrets. */
  checkWhatWasSent(): void {
    const { secrets, receiver, model } = this;
    assert.ok(receiver.requests.length >= 7 && model.requests.length === 1);
    for (const { body, headers } of receiver.requests) secrets.search("an alert", [body, ...headers]);
    secrets.search("a call to the model", model.requests, ["goal key"]);
    const given = secrets.foundIn(Deno.readTextFileSync(`${this.cli.dir}/witness`));
    const needed = [
      "variable",
      "env file",
      "worker's env file",
      "account variable",
      "prompt file",
      "workflow input",
      "step output",
      "route variable",
      "event",
    ];
    assert.deepEqual(needed.filter((place) => !given.includes(place)), []);
    assert.deepEqual(
      given.filter((place) => /^(API|runner|signing) key|^database/.test(place)),
      [],
      "A job got Loops' own",
    );
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.receiver[Symbol.asyncDispose]();
    await this.model[Symbol.asyncDispose]();
  }
}
