import { Dispatcher } from "../../core/alerts/dispatcher.ts";
import { createApplication } from "../../core/application.ts";
import { isLoopsError } from "../../core/errors.ts";
import type { Actor, Context } from "../../core/ports.ts";
import type { RolePlan } from "../../core/roles/plan.ts";
import { describeRole } from "../../core/roles/status.ts";
import { Reachability } from "../../core/runners/reachability.ts";
import { Scheduler } from "../../core/runners/scheduler.ts";
import type { ServiceContext } from "../../core/runners/service.ts";
import { Upkeep } from "../../core/runners/upkeep.ts";
import { authorize } from "../../core/tenancy/authorize.ts";
import type { DestinationGuard } from "../alerts/guard.ts";
import { httpSender } from "../alerts/send_http.ts";
import { createHttpApi, type HttpApiOptions } from "../http/api.ts";
import { tokenOf } from "../http/protocol.ts";
import { MAX_CANDIDATES } from "../http/webhook.ts";
import { systemClock as clock } from "../process/clock.ts";
import type { PostgresService } from "../store/postgres/open.ts";
import { serveDashboard } from "../web/serve.ts";
import { Metrics } from "./metrics.ts";

/** Who acts when the server works unasked. */
const SERVER_ACTOR: Actor = { id: "loops-server" };

/** What a server is put together from. */
export interface ServerParts {
  database: PostgresService;
  plan: RolePlan<"server">;
  version: string;
  /** Where alerts may go. */
  guard: DestinationGuard;
  /** Ends long polls. */
  shutdown: AbortSignal;
  log(message: string): void;
}

/** A server's services, none of them started. */
export interface Server {
  api(request: Request): Response | Promise<Response>;
  scheduler: Scheduler;
  upkeep: Upkeep;
  dispatcher: Dispatcher;
  /** In Prometheus's text format. */
  metrics(): string;
}

function tenantContext(
  { database, guard, log }: ServerParts,
  reachability: Reachability,
  { tenantId, actor, requestId }: { tenantId: string; actor: Actor; requestId: string },
): Context {
  const session = { tenantId, principalId: actor.id, requestId };
  return {
    store: database.storeFor(session),
    audit: database.auditFor(session),
    clock,
    actor,
    tenantId,
    refuseHost: (hostname) => guard.refuseHost(hostname),
    reachableSince: () => reachability.since(),
    warn: (message) => log(`Tenant ${tenantId}: ${message}`),
  };
}

function authenticator(parts: ServerParts, reachability: Reachability): HttpApiOptions["authenticate"] {
  const { database: { keys }, plan: { signingKey } } = parts;
  return async ({ request, name: operation, access, requestId, subject }) => {
    const call = { token: tokenOf(request), access, operation, requestId, subject };
    const { tenantId, keyId, actor } = await authorize({ keys, signingKey, now: clock.now() }, call).catch((error) => {
      // Runners cannot renew meanwhile, even if the scheduler's own connection works.
      if (isLoopsError(error) && error.httpStatus === 503) reachability.lose();
      throw error;
    });
    const context = tenantContext(parts, reachability, { tenantId, actor, requestId });
    return { app: createApplication(context), rateKey: keyId };
  };
}

/** Wires the API, the scheduler, the upkeep and alerts to one database. */
export async function assembleServer(parts: ServerParts): Promise<Server> {
  const { database, plan, version, shutdown, log } = parts;
  const reachability = new Reachability(clock);
  const service: ServiceContext = {
    tenants: database,
    clock,
    reachability,
    contextFor: (tenantId) =>
      tenantContext(parts, reachability, { tenantId, actor: SERVER_ACTOR, requestId: "server" }),
    warn: log,
  };
  const [scheduler, upkeep, metrics] = [new Scheduler(service), new Upkeep(service), new Metrics()];
  const dispatcher = new Dispatcher(service, httpSender({ guard: parts.guard }));
  const hono = await createHttpApi({
    authenticate: authenticator(parts, reachability),
    webhookTenants: async (route, requestId) =>
      (await database.webhookTenants(route, MAX_CANDIDATES + 1)).map((tenantId) =>
        createApplication(tenantContext(parts, reachability, { tenantId, actor: { id: "webhook" }, requestId }))
      ),
    status: describeRole({ ...plan, transport: "http" }),
    version,
    readiness: () => database.readiness(),
    observe: (call) => metrics.observe(call),
    log,
    shutdown,
  });
  serveDashboard(hono);
  const readings = () => [
    { name: "loops_database_up", help: "Whether the database answers", value: Number(reachability.unbroken) },
    {
      name: "loops_scheduler_passes_total",
      help: "Passes over one tenant's due loops",
      value: scheduler.counts.passes,
    },
    { name: "loops_scheduler_failures_total", help: "Failed looks and passes", value: scheduler.counts.failures },
    { name: "loops_recovered_runs_total", help: "Runs whose lease ran out", value: upkeep.counts.recovered },
    { name: "loops_upkeep_failures_total", help: "Failed tries at recovery", value: upkeep.counts.failures },
    { name: "process_resident_memory_bytes", help: "Resident memory", value: Deno.memoryUsage().rss },
  ];
  return {
    api: (request) => hono.fetch(request),
    scheduler,
    upkeep,
    dispatcher,
    metrics: () => metrics.render(readings()),
  };
}
