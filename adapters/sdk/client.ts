import manifest from "../../deno.json" with { type: "json" };
import { LoopsError, toLoopsError } from "../../core/errors.ts";
import type { Authority, RoleOptions, RolePlan } from "../../core/roles/plan.ts";
import { misconfigured } from "../../core/roles/settings.ts";
import { describeRole, type RoleStatus } from "../../core/roles/status.ts";
import { resolveRoleWithLegacyMode } from "../legacy/mode.ts";
import { type Backend, methodsOver, remoteCall } from "./calls.ts";
import type { Methods } from "./methods.generated.ts";
import type { RemoteOptions } from "./types.ts";

/** What both constructors take. */
export interface ClientOptions {
  /** Stands in for the process's environment: settings are read from it, and embedded jobs inherit it. */
  env?: Record<string, string>;
}

/** Every capability as a method, the same on both authorities. */
export interface LoopsClient extends Methods {
  /** The role that this client resolved to. It contacts nothing. */
  status(): RoleStatus & { version: string };
  /** Waits for the calls and jobs that this client started, then releases the store. Later calls are refused. */
  close(): Promise<void>;
}

function processEnv(): Record<string, string> {
  return { ...(globalThis as { process?: { env: object } }).process?.env };
}

function planFor(authority: Authority, env: Record<string, string>, options: RoleOptions): RolePlan<"client"> {
  return resolveRoleWithLegacyMode({ role: "client", authority, transport: "sdk", env, options });
}

function clientOver(plan: RolePlan, open: () => Promise<Backend>): LoopsClient {
  let backend: Promise<Backend> | undefined;
  let closed: Promise<void> | undefined;
  const pending = new Set<Promise<unknown>>();
  const methods = methodsOver(async (name, input, options) => {
    if (closed) throw new LoopsError("USAGE_ERROR", `Cannot call ${name}: the client is closed`);
    // A store that could not be opened is tried again by the next call.
    backend ??= open().catch((error) => {
      backend = undefined;
      throw error;
    });
    const answer = backend.then(({ call }) => call(name, input, options));
    pending.add(answer);
    try {
      return await answer;
    } catch (error) {
      throw toLoopsError(error);
    } finally {
      pending.delete(answer);
    }
  });
  return {
    ...methods as Methods,
    status: () => ({ ...describeRole(plan), version: manifest.version }),
    close: () => closed ??= Promise.allSettled(pending).then(async () => (await backend)?.close?.()),
  };
}

/** The ways to make a client. Each refuses settings that belong to the other, and neither falls back. */
export const LoopsClient: {
  /** The SQLite store on this machine, opened by the first call. Needs Deno. */
  embedded(options?: ClientOptions & { dataDir?: string }): LoopsClient;
  /** A server. The URL and key default to `HASNA_LOOPS_API_URL` and `HASNA_LOOPS_API_KEY`. */
  remote(options?: ClientOptions & Partial<RemoteOptions>): LoopsClient;
} = {
  embedded({ env = processEnv(), ...options } = {}) {
    const plan = planFor("embedded", env, options) as RolePlan & { kind: "embedded_client" };
    if (!("Deno" in globalThis)) {
      throw misconfigured(
        'Cannot open an embedded store outside Deno: run "loops api serve", and use LoopsClient.remote',
      );
    }
    return clientOver(plan, async () => (await import("./sdk_embedded.bundle.ts")).openBackend(plan.dataDir, env));
  },
  remote({ env = processEnv(), ...options } = {}) {
    const plan = planFor("remote", env, options) as RolePlan & { kind: "remote_client" };
    const call = remoteCall({ ...options, apiUrl: plan.apiUrl, apiKey: plan.apiKey });
    return clientOver(plan, () => Promise.resolve({ call }));
  },
};
