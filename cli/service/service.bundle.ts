import { readEnvFile } from "../../adapters/process/env_file.ts";
import { installService, pathsOf, runCommands, type Site, uninstallService } from "../../adapters/service/install.ts";
import { DEFAULT_DRAIN_MS } from "../../adapters/worker/lifetime.ts";
import { invalid, quote } from "../../core/errors.ts";
import { compact } from "../../core/fields.ts";
import { misconfigured, present } from "../../core/roles/settings.ts";
import { VARIABLES } from "../../core/roles/variables.ts";
import type { Answer, Call, FlagValues } from "../command.ts";
import { DAEMON_FLAGS } from "../daemon/commands.ts";
import { daemonSettings, flagsAsTyped } from "../daemon/settings.ts";
import { absolutePath } from "../paths.ts";
import { RUNNER_FLAGS } from "../runner/commands.ts";
import { oneOf, option, usage } from "../values.ts";
import type { INSTALL_FLAGS, SITE_FLAGS } from "./commands.ts";
import { installedPath } from "./installed.ts";

/** After the drain, stopping jobs and reporting them takes a little longer. */
const STOP_MARGIN_MS = 30_000;

type SiteCall = Pick<Call<FlagValues<typeof SITE_FLAGS>>, "input" | "env">;
type InstallFlags = FlagValues<typeof INSTALL_FLAGS & typeof DAEMON_FLAGS>;

function siteOf({ input, env }: SiteCall, role: Site["role"]): Site {
  const home = present(env.HOME);
  if (!home) throw misconfigured("Cannot place the service: set HOME");
  return {
    role,
    home,
    system: input.system ?? false,
    configHome: env.XDG_CONFIG_HOME?.startsWith("/") ? env.XDG_CONFIG_HOME : `${home}/.config`,
    platform: option(input, "platform", oneOf(["linux", "darwin"] as const)) ??
      (Deno.build.os === "darwin" ? "darwin" : "linux"),
    directory: input.dir && absolutePath(input.dir),
  };
}

function checkFlags({ system, user, enable, dir }: InstallFlags): void {
  if (system && !user) throw usage("Cannot use --system without --user NAME: every job runs as that user");
  if (user && !system) throw usage("Cannot use --user without --system");
  if (user && !/^\w[\w.@-]*$/.test(user)) throw invalid(`--user: Cannot use ${quote(user)}: it is not a user's name`);
  if (enable && dir) throw usage("Cannot use --enable with --dir");
}

async function install(
  call: { input: InstallFlags; env: Record<string, string> },
  role: Site["role"],
  args: string[],
  variables: Record<string, string | undefined>,
): Promise<Answer> {
  const { input, env } = call;
  checkFlags(input);
  const site = siteOf(call, role);
  const service = {
    argv: [input.exe ? absolutePath(input.exe) : installedPath(env), role, "run", ...args],
    stopMs: (daemonSettings(call).drainMs ?? DEFAULT_DRAIN_MS) + STOP_MARGIN_MS,
    user: input.user,
  };
  const given = input.envFile ? await readEnvFile(input.envFile) : {};
  const all = compact({ PATH: input.system ? undefined : env.PATH, ...given, ...compact(variables) });
  const commands = await installService(site, service, all as Record<string, string>);
  const enableResults = input.enable ? await runCommands(commands) : undefined;
  const failed = enableResults?.find(({ ok }) => !ok);
  const instructions = [
    ...enableResults && !failed ? [] : commands.map((words) => words.join(" ")),
    // Without this, systemd stops a user's services at logout.
    ...site.platform === "linux" && !site.system ? ["loginctl enable-linger"] : [],
  ];
  const { path, envFile } = pathsOf(site);
  return {
    json: { platform: site.platform, path, envFile, instructions, enableResults },
    text: () => [
      `Wrote ${path}, with its variables in ${envFile}`,
      ...enableResults ? [failed ? `"${failed.command}" failed: ${failed.output}` : `Started the ${role}`] : [],
      ...instructions.length > 0 ? ["To have it run from boot:", ...instructions.map((line) => `  ${line}`)] : [],
    ],
    exitStatus: failed ? 1 : 0,
  };
}

/** `loops daemon install` */
export function installDaemon(call: Call<InstallFlags & { dataDir?: string }, "daemon">): Promise<Answer> {
  const { input, env, plan } = call;
  // Another user's default directory is in that user's home.
  const isDefaultElsewhere = input.user && !input.dataDir && !present(env[VARIABLES.dataDir]);
  const { envFile: _, ...passed } = DAEMON_FLAGS;
  const args = [
    "--log-file",
    ...isDefaultElsewhere ? [] : [`--data-dir=${plan.dataDir}`],
    ...flagsAsTyped(input, passed),
  ];
  return install(call, "daemon", args, {});
}

/** `loops runner install` */
export function installRunner(call: Call<InstallFlags & FlagValues<typeof RUNNER_FLAGS>, "runner">): Promise<Answer> {
  const { apiUrl, apiKey, runnerId } = call.plan;
  option(call.input, "claimScope", oneOf(["fleet", "bound"] as const));
  const { envFile: _file, apiUrl: _url, runnerId: _id, ...passed } = RUNNER_FLAGS;
  const variables = { [VARIABLES.apiUrl]: apiUrl, [VARIABLES.apiKey]: apiKey, [VARIABLES.runnerId]: runnerId };
  return install(call, "runner", flagsAsTyped(call.input, passed), variables);
}

/** `loops daemon uninstall` and `loops runner uninstall` */
export async function uninstall(call: SiteCall, role: Site["role"]): Promise<Answer> {
  const site = siteOf(call, role);
  const { path, envFile } = pathsOf(site);
  const { removed, disableResults } = await uninstallService(site);
  const failures = disableResults.filter(({ ok }) => !ok).map(({ command, output }) =>
    `"${command}" failed: ${output}`
  );
  return {
    json: { platform: site.platform, path, envFile, removed, disableResults },
    text: () => removed ? [...failures, `Removed ${path}, and kept ${envFile}`] : [`There is no ${path}`],
  };
}
