import { fileURLToPath } from "node:url";

/** The releases that the tests run. */
const PINNED = {
  claude: "@anthropic-ai/claude-code@2.1.358",
  codex: "@openai/codex@0.177.4",
  opencode: "opencode-ai@1.19.5",
  gemini: "@google/gemini-cli@0.72.0",
};

export type RealProvider = keyof typeof PINNED;

const CACHE = fileURLToPath(new URL("../../../.cache/agent-clis", import.meta.url));

/** The path of this checkout's own copy of a CLI, which is installed from npm on first use. */
export async function installCli(provider: RealProvider): Promise<string> {
  const directory = `${CACHE}/${provider}-${PINNED[provider].split("@").at(-1)}`;
  await Deno.mkdir(directory, { recursive: true });
  // Test files run in parallel. The lock file has content once an install is complete.
  using lock = await Deno.open(`${directory}/.installed`, { create: true, write: true });
  await lock.lock(true);
  if ((await lock.stat()).size === 0) {
    const args = ["install", "--prefix", directory, "--no-audit", "--no-fund", PINNED[provider]];
    const { success, stderr } = await new Deno.Command("npm", { args, cwd: directory }).output();
    if (!success) throw new Error(`Cannot install ${PINNED[provider]}: ${new TextDecoder().decode(stderr)}`);
    await lock.write(new TextEncoder().encode(PINNED[provider]));
  }
  return `${directory}/node_modules/.bin/${provider}`;
}
