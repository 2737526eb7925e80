import type { Clock } from "../../core/ports.ts";
import { longTimeout } from "./timer.ts";

/** The machine's own time. */
export const systemClock: Clock = { now: () => Date.now(), after: (ms, callback) => longTimeout(callback, ms) };
