import { quote } from "../../core/errors.ts";
import type { LoopView } from "../../core/loops/view.ts";
import { describeSchedule } from "../../core/schedules/describe.ts";
import type { Answer, Line } from "../command.ts";
import { moment, shortId } from "../terminal/format.ts";
import { fields } from "../terminal/layout.ts";

/** When a loop is next due. A paused loop remembers a slot, but will not run it. */
export function nextRunOf({ status, nextRunAt }: LoopView): string | undefined {
  return status === "active" ? nextRunAt : undefined;
}

/** A loop's status in one word, for people. */
export function standingOf({ status, archivedAt, held }: LoopView): string {
  return archivedAt ? "archived" : held ? "held" : status;
}

/** A loop's schedule in words, and its next time. */
export async function timing(loop: LoopView): Promise<Record<string, string | undefined>> {
  const next = nextRunOf(loop);
  return { Schedule: await describeSchedule(loop.schedule), "Next run": next && moment(next) };
}

/** The answer to a change: what was done and, for an active loop, when it runs. */
export function changed(done: string, loop: LoopView, notes: string[] = []): Answer {
  return {
    json: loop,
    text: async (): Promise<Line[]> => [
      `${done} ${quote(loop.name)} (${shortId(loop.id)})`,
      ...loop.status === "active" ? fields(await timing(loop)) : [],
      ...notes.length > 0 ? ["", ...notes] : [],
    ],
  };
}
