export { applyAccount } from "./account.ts";
export { executeAgent } from "./execute.ts";
export { preflightAgent } from "./preflight.ts";
export { createRenderer } from "./render.ts";
export { listKeptWorktrees } from "./worktree.ts";
