export { create } from "./create.ts";
export { drain, schedule } from "./drain.ts";
export { cancel, invocations, list, requeue, show } from "./items.ts";
export { named, remove, save, secret } from "./named.ts";
export { gate, pointers, prHandoff, providerCheck } from "./steps.ts";
