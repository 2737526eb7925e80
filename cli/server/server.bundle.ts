import { DestinationGuard } from "../../adapters/alerts/guard.ts";
import { runServer } from "../../adapters/server/run.ts";
import { invalid, messageOf, quote } from "../../core/errors.ts";
import { misconfigured, present } from "../../core/roles/settings.ts";
import type { Call, FlagValues } from "../command.ts";
import { option, type Reader, wholeNumber } from "../values.ts";
import { VERSION } from "../version.ts";
import type { SERVER_FLAGS } from "./commands.ts";

const DEFAULT_PORT = 8787;
const MAX_PORT = 65_535;

function port(text: string): number {
  const number = wholeNumber(0)(text);
  if (number > MAX_PORT) throw invalid(`Cannot use ${quote(text)}: a port must be 0-${MAX_PORT}`);
  return number;
}

/** `loops server` */
export function run({ input, env, plan }: Call<FlagValues<typeof SERVER_FLAGS>, "server">): Promise<void> {
  const variable = <T>(name: string, read: Reader<T>): T | undefined => {
    try {
      return present(env[name]) === undefined ? undefined : read(env[name]!);
    } catch (error) {
      throw misconfigured(`${name}: ${messageOf(error)}`);
    }
  };
  const guardOf = (ranges: string) => new DestinationGuard(ranges.split(","));
  return runServer({
    plan,
    version: VERSION,
    hostname: present(input.host) ?? present(env.LOOPS_API_HOST),
    port: option(input, "port", port) ?? variable("PORT", port) ?? variable("LOOPS_API_PORT", port) ?? DEFAULT_PORT,
    metricsPort: option(input, "metricsPort", port),
    guard: option({ alertsAllow: input.alertsAllow?.join() }, "alertsAllow", guardOf) ??
      variable("LOOPS_ALERTS_ALLOW", guardOf) ?? new DestinationGuard(),
    poolMax: variable("LOOPS_PG_POOL_MAX", wholeNumber(1)),
  });
}
