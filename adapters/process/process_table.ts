/** What the system says about one process. */
export interface ProcessInfo {
  pid: number;
  parent: number;
  group: number;
  /** Outside Linux, the group again. */
  session: number;
  /** Opaque. With the pid it names one process for all time, also across reboots. */
  startTime: string;
  /** False for a zombie. */
  alive: boolean;
}

const HAS_PROC = Deno.build.os === "linux";
const decoder = new TextDecoder();
let bootId: string | undefined;

/** One process, if it exists. */
export function readProcess(pid: number): ProcessInfo | undefined {
  if (!HAS_PROC) return readWithPs(["-p", String(pid)])[0];
  const stat = readProcFile(`${pid}/stat`);
  if (stat === "") return undefined;
  // The name before the last parenthesis may hold any character.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  bootId ||= readProcFile("sys/kernel/random/boot_id").trim();
  return {
    pid,
    parent: Number(fields[1]),
    group: Number(fields[2]),
    session: Number(fields[3]),
    startTime: `${bootId}:${fields[19]}`,
    // A process whose main thread has ended looks like a zombie while its other threads run.
    alive: (fields[0] !== "Z" && fields[0] !== "X") || Number(fields[17]) > 1,
  };
}

/** Every process that can be seen. */
export function readProcesses(): ProcessInfo[] {
  if (!HAS_PROC) return readWithPs(["-A"]);
  return [...Deno.readDirSync("/proc")].flatMap(({ name }) => (/^\d+$/.test(name) && readProcess(Number(name))) || []);
}

/** The run id in the environment that a process started with. Only Linux shows it. */
export function readRunId(pid: number): string | undefined {
  return HAS_PROC ? /(?:^|\0)LOOPS_RUN_ID=([^\0]+)/.exec(readProcFile(`${pid}/environ`))?.[1] : undefined;
}

/** Whether this process ignores the signal with that number. Only Linux shows it. */
export function ignoresSignal(signalNumber: number): boolean {
  const mask = /^SigIgn:\s*(\w+)/m.exec(readProcFile("self/status"))?.[1] ?? "0";
  return (BigInt(`0x${mask}`) >> BigInt(signalNumber - 1) & 1n) === 1n;
}

/** The processes that `ps` lists for the given selection, on systems without `/proc`. */
export function readWithPs(selection: readonly string[]): ProcessInfo[] {
  const { stdout } = new Deno.Command("/bin/ps", {
    args: [...selection, "-o", "pid=,ppid=,pgid=,stat=,lstart="],
    env: { LC_ALL: "C", TZ: "UTC" },
  }).outputSync();
  return decoder.decode(stdout).split("\n").filter(Boolean).map((line) => {
    const [pid, parent, group, state, ...started] = line.trim().split(/\s+/);
    return {
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      session: Number(group),
      startTime: started.join(" "),
      alive: !state?.startsWith("Z"),
    };
  });
}

/** Empty when the process has gone or belongs to someone else. */
function readProcFile(path: string): string {
  try {
    return decoder.decode(Deno.readFileSync(`/proc/${path}`));
  } catch (error) {
    if (error instanceof Deno.errors.NotFound || error instanceof Deno.errors.PermissionDenied) return "";
    // ESRCH, for a process that ended after the file was opened, has no class of its own.
    if (String(error).includes("(os error 3)")) return "";
    throw error;
  }
}
