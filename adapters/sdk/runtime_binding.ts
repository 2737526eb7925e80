import { CANONICAL, type FORMER } from "../../core/identities.ts";

/** How Loops serves as the runtime behind the queue of the `automations` program. */
export interface RuntimeBinding {
  integration: string;
  role: "runtime";
  handoff: "claim-queue";
  queueOwner: string;
  /** A stored binding may still have the former name. */
  runtimeOwner: typeof CANONICAL.runtimeOwner | typeof FORMER.runtimeOwner;
  statusCommand: string;
  claimCommand: string;
  completeCommand: string;
  failCommand: string;
  eventHandoff: { envelopeCommand: string; handlerCommand: string; pipeExample: string; boundary: string };
  requiredEnvironment: string[];
  guarantees: string[];
  nonGoals: string[];
}

/** Describes the binding and runs nothing. Each override replaces a whole field. */
export function openAutomationsRuntimeBinding(overrides: Partial<RuntimeBinding> = {}): RuntimeBinding {
  return {
    integration: "open-automations",
    role: "runtime",
    handoff: "claim-queue",
    queueOwner: "open-automations",
    runtimeOwner: CANONICAL.runtimeOwner,
    statusCommand: "automations status",
    claimCommand: "automations queue claim",
    completeCommand: "automations queue complete",
    failCommand: "automations queue fail",
    eventHandoff: {
      envelopeCommand: "automations webhooks event",
      handlerCommand: "loops routes create generic",
      pipeExample: "automations webhooks event ROUTE | loops routes create generic",
      boundary: "Loops receives the event's envelope and owns the workflow run; the queue stays with automations.",
    },
    requiredEnvironment: ["HASNA_AUTOMATIONS_DIR"],
    guarantees: ["An event that is delivered twice is admitted once.", "Each run is recorded with its outcome."],
    nonGoals: ["Loops does not define automations.", "Loops does not store or reorder their queue."],
    ...overrides,
  };
}
