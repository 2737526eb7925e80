import type { KeptWorktree } from "../../adapters/agents/worktree.ts";
import type { Line } from "../command.ts";
import { table } from "../terminal/layout.ts";

/** The worktrees that agents have left in a worker's state directory. */
export async function keptWorktrees(stateDir: string): Promise<KeptWorktree[]> {
  return (await import("../../adapters/agents/agents.bundle.ts")).listKeptWorktrees(stateDir);
}

/** Those worktrees, for people. */
export function worktreeLines(worktrees: KeptWorktree[] = []): Line[] {
  return worktrees.length === 0 ? [] : [
    "",
    'These worktrees hold an agent\'s work or are in use. Loops never deletes them: use "git worktree remove".',
    ...table(worktrees, [
      { title: "PATH", cell: ({ path }) => path },
      { title: "BRANCH", cell: ({ branch }) => branch ?? "-" },
      { title: "REPOSITORY", cell: ({ repository }) => repository ?? "-" },
    ]),
  ];
}
