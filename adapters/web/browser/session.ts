import type { LoopsApplication } from "../../../core/application.ts";
import { isLoopsError } from "../../../core/errors.ts";
import { randomHex } from "../../../core/ids.ts";
import { methodsOver } from "../../sdk/calls.ts";
import { createTransport } from "../../sdk/transport.ts";

// The key travels in a header, never a cookie, so a request that another site causes carries no authority.
const KEY = "loops.key";
const BASE = new URL(".", location.href).href;
const tabs = new BroadcastChannel("loops.session");

/** Whether this tab is signed in, or why not. */
export const session = {
  key: sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY),
  notice: "",
  onChange(): void {},
};

function adopt(key: string | null, notice = ""): void {
  if (key) sessionStorage.setItem(KEY, key);
  else for (const storage of [sessionStorage, localStorage]) storage.removeItem(KEY);
  Object.assign(session, { key, notice }).onChange();
}

const sender = (apiKey: string) => createTransport({ apiUrl: BASE, apiKey, retries: 1 });

/** The public API, through the SDK's transport. A key that stops working signs the tab out. */
export const api = methodsOver(async (name, input, options) => {
  try {
    // The transport's own ids need a secure context, which a server on plain HTTP is not.
    return await sender(session.key!)(name, input, { ...options, requestId: randomHex() + randomHex() });
  } catch (error) {
    if (session.key && isLoopsError(error) && error.httpStatus === 401) adopt(null, error.message);
    throw error;
  }
}) as LoopsApplication;

/** Keeps a key, if the server lets it read. */
export async function signIn(key: string, remember: boolean): Promise<void> {
  await sender(key)("listRunners", {});
  if (remember) localStorage.setItem(KEY, key);
  adopt(key);
}

/** Forgets the key in every tab. */
export function signOut(): void {
  adopt(null);
  tabs.postMessage({ kind: "out" });
}

async function redeem(ticket: string): Promise<void> {
  history.replaceState(null, "", BASE);
  const request = { method: "POST", headers: { authorization: `Bearer ${ticket}` } };
  const answer = await fetch(`${BASE}ui/sign-in`, request).then((response) => response.json()).catch(() => ({}));
  if (answer.token) adopt(answer.token);
  else if (!session.key) adopt(null, 'That link has been used. Open the newest one that "loops ui" printed.');
}

/** Signs in by the ticket in the address, or else asks the other open tabs, so that a link can open in a new one. */
export async function resumeSession(): Promise<void> {
  const ticket = /^#ticket=(\w+)$/.exec(location.hash)?.[1];
  if (ticket) await redeem(ticket);
  if (!session.key) tabs.postMessage({ kind: "ask" });
}

tabs.onmessage = ({ data }: MessageEvent<{ kind: "ask" | "key" | "out"; key: string }>) => {
  if (data.kind === "out") adopt(null);
  else if (data.kind === "ask" && session.key) tabs.postMessage({ kind: "key", key: session.key });
  else if (data.kind === "key" && !session.key) adopt(data.key);
};
