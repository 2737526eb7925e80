import * as z from "zod/mini";
import type { RoleStatus } from "../../core/roles/status.ts";

/** Whether the service can take requests, or why not. */
export type Readiness = { ready: true } | { ready: false; code: string; message: string };

/** What the service can say of itself. */
export interface ServiceFacts {
  status: RoleStatus;
  version: string;
  readiness(): Promise<Readiness>;
  document(): object;
}

/** A GET route that describes the service and touches no tenant's data. */
export interface ServiceRoute {
  name: string;
  summary: string;
  paths: readonly string[];
  needsKey?: boolean;
  /** The body for each HTTP status. */
  schemas(): Record<number, z.ZodMiniType>;
  answer(facts: ServiceFacts): [number, object] | Promise<[number, object]>;
}

const roleFields = () => ({
  authority: z.string(),
  transport: z.string(),
  persistence: z.string(),
  processRole: z.string(),
  authTenant: z.string(),
  topology: z.string(),
  readiness: z.string(),
  version: z.string(),
});

const probeSchema = (status: string) =>
  z.object({ status: z.literal(status), service: z.literal("loops"), ...roleFields() });

const probe = (state: string, { status, version }: ServiceFacts) => ({
  status: state,
  service: "loops",
  ...status,
  version,
});

/** The routes that are no capability. */
export const SERVICE_ROUTES: readonly ServiceRoute[] = [
  {
    name: "health",
    summary: "Say that the process is alive",
    paths: ["/health", "/healthz"],
    schemas: () => ({ 200: probeSchema("ok") }),
    answer: (facts) => [200, probe("ok", facts)],
  },
  {
    name: "version",
    summary: "Show the version and role",
    paths: ["/version", "/v1/version"],
    schemas: () => ({ 200: probeSchema("ok") }),
    answer: (facts) => [200, probe("ok", facts)],
  },
  {
    name: "ready",
    summary: "Say whether the service can take requests, or why not",
    paths: ["/ready", "/readyz"],
    schemas: () => ({
      200: probeSchema("ready"),
      503: z.extend(probeSchema("not_ready"), { code: z.string(), message: z.string() }),
    }),
    async answer(facts) {
      const state = await facts.readiness();
      if (state.ready) return [200, probe("ready", facts)];
      return [503, { ...probe("not_ready", facts), code: state.code, message: state.message }];
    },
  },
  {
    name: "openapi",
    summary: "Show this description of the API",
    paths: ["/openapi.json"],
    schemas: () => ({ 200: z.record(z.string(), z.unknown()) }),
    answer: (facts) => [200, facts.document()],
  },
  {
    name: "status",
    summary: "Show the service's role, and so check a key",
    paths: ["/v1/status", "/status"],
    needsKey: true,
    schemas: () => ({
      200: z.object({ ok: z.literal(true), service: z.literal("loops"), status: z.object(roleFields()) }),
    }),
    answer: ({ status, version }) => [200, { ok: true, service: "loops", status: { ...status, version } }],
  },
  {
    name: "index",
    summary: "Show the version of the API",
    paths: ["/v1"],
    needsKey: true,
    schemas: () => ({
      200: z.object({ ok: z.literal(true), service: z.literal("loops-api"), version: z.literal("v1") }),
    }),
    answer: () => [200, { ok: true, service: "loops-api", version: "v1" }],
  },
];
