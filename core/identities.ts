/**
 * The identities that other programs have stored under the product's former name. A fingerprint or an actor that
 * changed would file each task a second time, so those stay; the rest are read, and never written.
 */

/** What new output says. */
export const CANONICAL = {
  runtimeOwner: "@hasna/loops",
  markerPrefix: "loops:",
  artifactDirectory: ".loops",
  hygieneList: "loops-hygiene",
  taskTag: "loops",
  branchPrefix: "loops",
  sessionContractSchema: "loops.agent_session_contract.v1",
  remediationPreflightSchema: "loops.routing_remediation_preflight.v1",
} as const;

/** What readers accept beside the canonical form. */
export const FORMER = {
  runtimeOwner: "open-loops",
  markerPrefix: "openloops:",
  artifactDirectory: ".openloops",
  hygieneList: "openloops-hygiene",
} as const;

/** Who clears a task's workflow pointers, as the task's audit history names it. */
export const LIFECYCLE_ACTOR = "openloops:task-lifecycle";

/** The key under which a task is filed once, however often its cause is found. */
export function fingerprint(...parts: string[]): string {
  return ["openloops", ...parts].join(":");
}

/** The `source` in the metadata of a task that an area of Loops files. */
export function taskSource(area: string): string {
  return `loops.${area}`;
}
