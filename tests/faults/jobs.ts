/** Flags for a loop that runs at once, and for one that runs only by hand. */
export const NOW = ["--at", "now"];
export const BY_HAND = ["--every", "60d"];

/** Shell that waits until the test makes `file`, or gives up so that a failed test leaves nothing behind. */
export const untilFile = (file: string): string => `for _ in $(seq 2400); do [ -e ${file} ] && break; sleep 0.05; done`;

const SLEEPER = "sh -c 'echo $$ >> pids; exec sleep 120'";

/** A job of three processes that write their pids to `pids`. One has left the session and lost its parent. */
export const TREE = `echo $$ >> pids; ${SLEEPER} & (setsid ${SLEEPER} &); wait`;

/** Like `TREE`, with a fourth process that ignores TERM. */
export const STUBBORN_TREE = `(trap '' TERM; ${SLEEPER} &); ${TREE}`;
