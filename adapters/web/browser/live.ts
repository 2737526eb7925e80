import { useEffect, useRef, useState } from "preact/hooks";
import { isLoopsError, messageOf } from "../../../core/errors.ts";

/** Short enough for a proxy in front of a server to leave a long poll alone. */
export const WAIT_MS = 20_000;
/** Between two looks at what has no long poll. */
export const POLL_MS = 2000;
export const SLOW_POLL_MS = 15_000;

const refreshes = new EventTarget();

/** Makes every view load again now, after an action. */
export function refreshAll(): void {
  refreshes.dispatchEvent(new Event("refresh"));
}

/** A value that is kept up to date. After a failure it is the last that loaded. */
export interface Live<T> {
  value?: T;
  error?: { message: string; missing: boolean };
}

/** How to load a value again and again. */
export interface Source<T> {
  /** With `previous`, it may wait for news. */
  load(previous: T | undefined, signal: AbortSignal): Promise<T>;
  /** How long to rest after loading this. Undefined: it will not change. */
  restMs?(value: T): number | undefined;
}

function follow<T>({ load, restMs = () => POLL_MS }: Source<T>, show: (live: Live<T>) => void): () => void {
  let value: T | undefined;
  let round = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const stop = () => {
    round.abort();
    clearTimeout(timer);
  };
  async function step(previous?: T): Promise<void> {
    stop();
    if (document.hidden) return;
    const { signal } = round = new AbortController();
    let rest: number | undefined = POLL_MS;
    try {
      const loaded = await load(previous, signal);
      if (signal.aborted) return;
      show({ value: value = loaded });
      rest = restMs(loaded);
    } catch (error) {
      if (signal.aborted) return;
      const missing = isLoopsError(error) && error.code.endsWith("NOT_FOUND");
      show({ value: missing ? undefined : value, error: { message: messageOf(error), missing } });
      if (missing) return;
      // Without a long poll, so that the error goes as soon as the server is back.
      return void (timer = setTimeout(step, rest));
    }
    if (rest !== undefined) timer = setTimeout(() => step(value), rest);
  }
  const restart = () => void step();
  const listening = new AbortController();
  document.addEventListener("visibilitychange", restart, listening);
  refreshes.addEventListener("refresh", restart, listening);
  restart();
  return () => {
    listening.abort();
    stop();
  };
}

/** Follows a source while the tab is visible. When `inputs` change, the old value stays until the new one is there. */
export function useLive<T>(source: Source<T>, inputs: unknown[] = []): Live<T> {
  const [live, setLive] = useState<Live<T>>({});
  useEffect(() => follow(source, setLive), inputs);
  return live;
}

/** The present, to the second. */
export function useNow(): number {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => document.hidden || tick(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return Date.now();
}

/** One object for the life of a component. */
export function useConstant<T>(make: () => T): T {
  const held = useRef<T | undefined>(undefined);
  return held.current ??= make();
}
