import { type LoopsClient as Client, LoopsClient as Current, type RemoteOptions } from "../../sdk/sdk.ts";
import { removed } from "./removed.ts";

export { CodedError as ApiError } from "./errors.ts";

interface Options extends Pick<Partial<RemoteOptions>, "apiKey" | "fetch"> {
  baseUrl: string;
  headers?: Record<string, string>;
}

function remoteClient({ baseUrl, apiKey, fetch = globalThis.fetch, headers }: Options): Client {
  const client = Current.remote({
    apiUrl: baseUrl,
    apiKey,
    fetch: (url, init) => fetch(url, { ...init, headers: { ...headers, ...init.headers } }),
    env: {},
  });
  return Object.assign(client, {
    runnersClaim: removed("runnersClaim", '"loops runner"'),
    runsFinalize: removed("runsFinalize", '"loops runner"'),
  });
}

/** @deprecated Use `LoopsClient.remote()` from `@hasna/loops/sdk`, whose client this makes. */
export const LoopsClient: new (options: Options) => Client = remoteClient as never;
