import { fileURLToPath } from "node:url";
import { installCli, type RealProvider } from "./install.ts";
import { failure, type Move, WIRES } from "./wire.ts";

/** The mock's answer to one request. */
export type Reply = Move | { status: number; message: string; retryAfter?: number } | { usageLimitUntilMs: number };

/** A real CLI that can reach only a mock of its API. */
export interface RealCli extends AsyncDisposable {
  /** The whole environment of a job, or of a daemon. Its `PATH` finds this copy of the CLI first. */
  env: Record<string, string>;
  /** What a target needs besides its prompt. */
  settings: { provider: RealProvider; model?: string };
  /** An empty directory that is removed with the rest. */
  directory: string;
  /** What the mock answers, in order. The last one repeats. */
  replies: Reply[];
  /** The body of each request for an answer. */
  requests: string[];
}

const RELAY = fileURLToPath(new URL("relay.mjs", import.meta.url));
const LOOPBACK_UP = 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up';
const MODELS = { claude: undefined, codex: undefined, opencode: "mock/m", gemini: "gemini-2.5-flash" };

const quoted = (words: string[]) => words.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(" ");

async function succeeds(line: string): Promise<string | undefined> {
  const { success, stdout } = await new Deno.Command("/bin/sh", { args: ["-c", line] }).output();
  return success ? new TextDecoder().decode(stdout).trim() : undefined;
}

/** How each CLI is pointed at the mock. Codex gets flags, because an isolated run reads no config.toml. */
function setupOf(provider: RealProvider, url: string, subscription: boolean) {
  const options = { baseURL: `${url}/v1`, apiKey: "dummy-key" };
  const models = { m: { cost: { input: 1000, output: 1000 } } };
  return {
    claude: {
      env: {
        ANTHROPIC_BASE_URL: url,
        [subscription ? "CLAUDE_CODE_OAUTH_TOKEN" : "ANTHROPIC_API_KEY"]: "dummy-key",
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      },
    },
    codex: {
      env: { MOCK_KEY: "dummy-key" },
      args: [
        'model_provider="mock"',
        `model_providers.mock={name="mock",base_url="${url}/v1",env_key="MOCK_KEY",wire_api="responses"}`,
        "check_for_update_on_startup=false",
        "analytics.enabled=false",
      ].flatMap((setting) => ["-c", setting]),
    },
    opencode: {
      env: {
        OPENCODE_DISABLE_AUTOUPDATE: "1",
        OPENCODE_DISABLE_MODELS_FETCH: "1",
        OPENCODE_CONFIG_CONTENT: JSON.stringify({
          provider: { mock: { npm: "@ai-sdk/openai-compatible", options, models } },
        }),
      },
    },
    gemini: { env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "dummy-key" } },
  }[provider] as { env: Record<string, string>; args?: string[] };
}

async function writeHome(home: string): Promise<void> {
  await Deno.mkdir(`${home}/.gemini`, { recursive: true });
  const settings = {
    security: { auth: { selectedType: "gemini-api-key" } },
    privacy: { usageStatisticsEnabled: false },
    general: { enableAutoUpdate: false },
  };
  await Deno.writeTextFile(`${home}/.gemini/settings.json`, JSON.stringify(settings));
}

function mockApi(provider: RealProvider, { replies, requests }: Pick<RealCli, "replies" | "requests">) {
  const wire = WIRES[provider];
  return async (request: Request): Promise<Response> => {
    if (request.method !== "POST" || !wire.path.test(new URL(request.url).pathname)) return failure(404, "Not found");
    requests.push(await request.text());
    const reply = replies.length > 1 ? replies.shift()! : replies[0]!;
    if ("usageLimitUntilMs" in reply) return wire.usageLimit(Math.floor(reply.usageLimitUntilMs / 1000));
    if (!("status" in reply)) return wire.answer(reply, `call_${requests.length}`);
    return failure(reply.status, reply.message, {}, reply.retryAfter ? { "retry-after": `${reply.retryAfter}` } : {});
  };
}

/**
 * Installs a CLI and starts its mock. The CLI runs in a network namespace that has only loopback or, where the system
 * allows none, with the mock as its proxy for every other host. Claude reports usage limits only to a `subscription`.
 */
export async function realCli(
  provider: RealProvider,
  replies: Reply[],
  { subscription = false } = {},
): Promise<RealCli> {
  const program = await installCli(provider);
  const node = (await succeeds("command -v node"))!;
  const root = await Deno.realPath(await Deno.makeTempDir({ prefix: "loops-cli-" }));
  await Promise.all([Deno.mkdir(`${root}/bin`), Deno.mkdir(`${root}/work`), writeHome(`${root}/home`)]);
  await Deno.symlink(node, `${root}/bin/node`);
  const requests: string[] = [];
  const handler = mockApi(provider, { replies, requests });
  const tcp = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, handler);
  const unix = Deno.serve({ path: `${root}/mock.sock`, onListen() {} }, handler);
  const url = `http://127.0.0.1:${tcp.addr.port}`;
  const { env, args = [] } = setupOf(provider, url, subscription);
  const isolated = await succeeds(`unshare -rn sh -c ${quoted([LOOPBACK_UP])}`) !== undefined;
  const relay = [node, RELAY, `${root}/mock.sock`, String(tcp.addr.port)];
  const prefix = isolated
    ? ["unshare", "-rn", "sh", "-c", `${LOOPBACK_UP} && exec "$@"`, "sh", ...relay]
    : ["env", `HTTPS_PROXY=${url}`, `HTTP_PROXY=${url}`, "NO_PROXY=127.0.0.1"];
  const script = `#!/bin/sh\nexec ${quoted([...prefix, program])} "$@" ${quoted(args)}\n`;
  await Deno.writeTextFile(`${root}/bin/${provider}`, script, { mode: 0o755 });
  return {
    env: { PATH: `${root}/bin:/usr/bin:/bin`, HOME: `${root}/home`, TZ: "Asia/Kolkata", ...env },
    settings: { provider, model: MODELS[provider] },
    directory: `${root}/work`,
    replies,
    requests,
    async [Symbol.asyncDispose]() {
      await Promise.all([tcp.shutdown(), unix.shutdown()]);
      await Deno.remove(root, { recursive: true });
    },
  };
}
