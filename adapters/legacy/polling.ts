const DEFAULT_POLL_MS = 5000;
const COUNT = /^[1-9]\d{0,8}$/;

/** Takes a flag and its value out of the arguments, if the value has this form. Any other is left to be refused. */
function take(args: string[], flag: string, form: RegExp): string | undefined {
  const at = args.findIndex((arg) => arg === flag || arg.startsWith(`${flag}=`));
  if (at < 0) return undefined;
  const isApart = args[at] === flag;
  const value = isApart ? args[at + 1] ?? "" : args[at]!.slice(flag.length + 1);
  if (!form.test(value)) return undefined;
  args.splice(at, isApart ? 2 : 1);
  return value;
}

/** Drops the daemon's poll interval: it sleeps until something is due. */
export function withoutInterval(given: string[]): { args: string[] } {
  const args = [...given];
  if (args.includes("run")) take(args, "--interval-ms", COUNT);
  return { args };
}

/** Turns the polling runner's flags into today's. A runner waits on its server, and its key names its machine. */
export function withoutPolling(given: string[]): { args: string[]; note?: string } {
  const args = [...given];
  const count = (flag: string) => Number(take(args, flag, COUNT)) || undefined;
  const machineId = take(args, "--machine-id", /^[^-]/);
  const pollMs = count("--poll-interval-ms") ?? DEFAULT_POLL_MS;
  const polls = args[1] === "run" ? count("--max-iterations") : undefined;
  if (polls !== undefined) {
    const idleMs = Math.min(count("--idle-exit-after-ms") ?? Infinity, (polls - 1) * pollMs);
    if (idleMs === 0) args[1] = "run-once";
    else args.push(`--idle-exit-after-ms=${idleMs}`);
  }
  return { args, note: machineId && "--machine-id is ignored: pin loops to the runner's id" };
}
