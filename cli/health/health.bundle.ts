export { duplicates, names, routeHygieneTasks, scripts } from "./hygiene.ts";
export { expectations, health, routeHealthTasks } from "./report.ts";
export { routingPreflight } from "./routing_preflight.ts";
export { scan } from "./scan.ts";
