export { exportBundle } from "./export.ts";
export { importBundle } from "./import.ts";
