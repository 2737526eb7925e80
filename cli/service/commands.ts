import { type Command, command, type CommandGroup, type Flags } from "../command.ts";
import { DAEMON_FLAGS } from "../daemon/commands.ts";
import { RUNNER_FLAGS } from "../runner/commands.ts";

const service = () => import("./service.bundle.ts");

/** The flags that say where a service's files are. */
export const SITE_FLAGS = {
  system: { help: "A service of the whole machine, which needs root (default: your own)" },
  platform: { value: "linux|darwin", help: "A systemd unit or a launchd plist (default: this machine's)" },
  dir: { value: "DIR", help: "Keep the service's files in this directory, where no service manager looks" },
} as const satisfies Flags;

/** The flags that only installing takes. */
export const INSTALL_FLAGS = {
  ...SITE_FLAGS,
  enable: { help: "Also start it, now and at boot" },
  user: { value: "NAME", help: "With --system, whom it runs as" },
  exe: { value: "PATH", help: "The executable that it starts (default: this one, where it is installed)" },
} as const satisfies Flags;

const uninstall = (role: "daemon" | "runner"): Command =>
  command({
    path: `${role} uninstall`,
    ignoresSettings: true,
    summary: `Stop the ${role}'s service and remove it`,
    flags: SITE_FLAGS,
    examples: [`${role} uninstall`],
    run: async (call) => (await service()).uninstall(call, role),
  });

/** The commands that put a role under systemd or launchd. */
export const SERVICE_COMMANDS: CommandGroup = {
  title: "Services (systemd or launchd)",
  commands: [
    command({
      path: "daemon install",
      role: "daemon",
      summary: "Make the scheduler a service",
      flags: { ...INSTALL_FLAGS, ...DAEMON_FLAGS },
      examples: ["daemon install --enable"],
      run: async (call) => (await service()).installDaemon(call),
    }),
    uninstall("daemon"),
    command({
      path: "runner install",
      role: "runner",
      summary: "Make this runner a service, with its key in a private file",
      flags: { ...INSTALL_FLAGS, ...RUNNER_FLAGS },
      examples: ["runner install --system --user ci --runner-id build-1 --env-file runner.env --enable"],
      run: async (call) => (await service()).installRunner(call),
    }),
    uninstall("runner"),
  ],
};
