import { openEmbedded } from "../../adapters/embedded/open.ts";
import { serveLocalApi } from "../../adapters/http/local.ts";
import { ensureToken, readToken } from "../../adapters/http/local_token.ts";
import { sleep } from "../../adapters/process/timer.ts";
import { DEFAULT_DRAIN_MS } from "../../adapters/worker/lifetime.ts";
import { invalid } from "../../core/errors.ts";
import { misconfigured } from "../../core/roles/settings.ts";
import { describeRole } from "../../core/roles/status.ts";
import type { Call } from "../command.ts";
import { interruptible } from "../signals.ts";
import { printJson, printLines, report, warn } from "../terminal/write.ts";
import { option, wholeNumber } from "../values.ts";
import { VERSION } from "../version.ts";

const DEFAULT_PORT = 8788;
const MAX_PORT = 65_535;
/** A caller that stalls halfway through its request must not keep the process alive. */
const REQUEST_GRACE_MS = 5000;

/** `loops api serve`. After a first signal the jobs that it runs may drain; a second stops them. */
export async function serve({ input, json, plan, env }: Call<{ port?: string; tokenFile?: string }>): Promise<void> {
  if (plan.kind !== "embedded_client") {
    throw misconfigured("Cannot serve the API as a remote client: it serves only the store on this machine");
  }
  const port = option(input, "port", wholeNumber(0)) ?? DEFAULT_PORT;
  if (port > MAX_PORT) throw invalid(`--port: Cannot use ${port}: a port is at most ${MAX_PORT}`);
  const given = input.tokenFile === undefined ? undefined : readToken(input.tokenFile);
  const embedded = await openEmbedded({ dataDir: plan.dataDir, env, warn });
  const tokenFile = input.tokenFile ?? `${plan.dataDir}/api.token`;
  if (!given) ensureToken(tokenFile);
  const token = given ?? readToken(tokenFile);

  const signalled = Promise.withResolvers<void>();
  let onSignal: () => void = signalled.resolve;
  await interruptible(() => onSignal(), async () => {
    const status = describeRole({ ...plan, transport: "http" });
    const { url, close } = await serveLocalApi({ app: embedded.app, token, port, status, version: VERSION, log: warn });
    await (json ? printJson({ url, tokenFile }) : printLines([`Serving on ${url}, with the token in ${tokenFile}`]));
    await signalled.promise;
    onSignal = embedded.interrupt;
    report("Shutting down; another signal stops the jobs that are still running");
    const drain = setTimeout(onSignal, DEFAULT_DRAIN_MS);
    await Promise.race([close(), sleep(REQUEST_GRACE_MS)]);
    await embedded.close();
    clearTimeout(drain);
  });
}
