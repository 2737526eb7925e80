import { lookup } from "node:dns/promises";
import { type IncomingMessage, request as plainRequest } from "node:http";
import { request as secureRequest } from "node:https";
import { isIP, type LookupFunction } from "node:net";
import { SEND_TIMEOUT_MS, type SendFailure } from "../../core/alerts/parcel.ts";
import { bareHost, type DestinationGuard } from "./guard.ts";

/** One HTTP message. */
export interface Post {
  url: URL;
  headers: Record<string, string>;
  body: string;
}

/** How a message finds its receiver. */
export interface Network {
  /** Without one, any address will do. */
  guard?: DestinationGuard;
  resolve?(hostname: string): Promise<string[]>;
}

async function systemResolve(hostname: string): Promise<string[]> {
  return (await lookup(hostname, { all: true })).map(({ address }) => address);
}

/** Only the status is kept: the body is the receiver's to fill, and may echo the URL. */
function judge({ statusCode: status = 0, headers }: IncomingMessage): SendFailure | undefined {
  if (status >= 200 && status < 300) return undefined;
  const error = `The receiver answered ${status}${
    status >= 300 && status < 400 ? ", and redirects are not followed" : ""
  }`;
  if (status < 500 && ![408, 425, 429].includes(status)) return { kind: "rejected", error };
  const pauseMs = Number(headers["retry-after"]) * 1000;
  return { kind: "away", error, ...Number.isFinite(pauseMs) && pauseMs > 0 && { pauseMs } };
}

/** Connects to one of `addresses`, whatever the name resolves to by then. The certificate must still be the name's. */
function deliver({ url, headers, body }: Post, addresses: string[], signal: AbortSignal) {
  const checked = addresses.map((address) => ({ address, family: isIP(address) }));
  const pinned: LookupFunction = (_name, { all }, done) =>
    all ? done(null, checked) : done(null, checked[0]!.address, checked[0]!.family);
  const bytes = new TextEncoder().encode(body);
  return new Promise<SendFailure | undefined>((resolve, reject) => {
    const request = (url.protocol === "https:" ? secureRequest : plainRequest)(url, {
      method: "POST",
      headers: { "user-agent": "Loops", "content-length": bytes.length, ...headers },
      lookup: pinned,
      agent: false,
      signal,
    }, (response) => {
      resolve(judge(response));
      response.destroy();
    });
    request.on("error", reject).end(bytes);
  });
}

async function attempt(message: Post, { guard, resolve = systemResolve }: Network, signal: AbortSignal) {
  const host = bareHost(message.url.hostname);
  const addresses = isIP(host) ? [host] : await resolve(host);
  const refusal = addresses.map((address) => guard?.refuseAddress(address)).find(Boolean);
  if (refusal) return { kind: "refused", error: `Not sent: ${refusal}` } as const;
  signal.throwIfAborted();
  return await deliver(message, addresses, signal);
}

/** Makes one try at a message, and says what went wrong in words that hold no part of the URL. */
export async function post(message: Post, network: Network, signal: AbortSignal): Promise<SendFailure | undefined> {
  const abort = new AbortController();
  const late = Promise.withResolvers<SendFailure>();
  const giveUp = (error: string): void => {
    late.resolve({ kind: "away", error });
    abort.abort();
  };
  const onStop = () => giveUp("The sender stopped before the answer came");
  const timer = setTimeout(giveUp, SEND_TIMEOUT_MS.http, `No answer within ${SEND_TIMEOUT_MS.http / 1000} s`);
  signal.addEventListener("abort", onStop);
  try {
    return await Promise.race([late.promise, attempt(message, network, abort.signal)]);
  } catch (error) {
    const { code, name } = error as NodeJS.ErrnoException;
    return { kind: "away", error: `Cannot reach the receiver: ${code ?? name}` };
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", onStop);
  }
}
