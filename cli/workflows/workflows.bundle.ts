export { show as showGoal } from "../goals/show.ts";
export { cancel, decide, recover, run } from "./control.ts";
export { events, inspect, runs } from "./history.ts";
export { archive, list, show } from "./stored.ts";
