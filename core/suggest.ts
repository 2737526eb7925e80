/** Edits (insert, delete, replace, swap of neighbours) that turn one text into the other, or over `most` if more. */
function distance(from: string, to: string, most: number): number {
  if (from === to) return 0;
  if (most === 0) return 1;
  let same = 0;
  while (from[same] === to[same]) same++;
  const isSwap = from[same] === to[same + 1] && from[same + 1] === to[same];
  const after = (taken: number, given: number) => distance(from.slice(same + taken), to.slice(same + given), most - 1);
  return 1 + Math.min(after(0, 1), after(1, 0), after(1, 1), isSwap ? after(2, 2) : most);
}

/** The most edits that still count as a slip of the hand. */
export const MAX_SLIP = 2;

/** The candidate that `typed` is most likely a slip for, if any is close. */
export function closest(typed: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined;
  let bestDistance = Math.min(MAX_SLIP, Math.ceil(typed.length / 3)) + 1;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - typed.length) >= bestDistance) continue;
    const edits = distance(typed.toLowerCase(), candidate.toLowerCase(), MAX_SLIP);
    if (edits < bestDistance) [best, bestDistance] = [candidate, edits];
  }
  return best;
}

/** The end of an error message that offers the closest candidate, or nothing. */
export function didYouMean(typed: string, candidates: Iterable<string>): string {
  const best = closest(typed, candidates);
  return best === undefined ? "" : `; did you mean ${JSON.stringify(best)}?`;
}
