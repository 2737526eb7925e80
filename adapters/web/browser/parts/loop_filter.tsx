import { useEffect, useRef } from "preact/hooks";
import { type LoopStanding, STANDINGS } from "../../../../core/overview/standing.ts";
import { choiceIn, linkWith, offsetIn } from "../route.ts";
import { Icon } from "./icon.tsx";
import { Empty } from "./layout.tsx";
import { Tabs } from "./table.tsx";

const TYPING_MS = 120;

/** The loops that an address asks for. */
export function selectionIn(query: URLSearchParams, limit: number) {
  const search = query.get("search")?.slice(0, 200);
  return { search, standing: choiceIn(query, "standing", STANDINGS), offset: offsetIn(query), limit };
}

type Selection = ReturnType<typeof selectionIn>;

/** Tabs by standing, and a search. Both are kept in the address. */
export function LoopFilter({ selection, counts }: { selection: Selection; counts?: Record<LoopStanding, number> }) {
  const input = useRef<HTMLInputElement>(null);
  const timer = useRef<ReturnType<typeof setTimeout> | undefined>(undefined);
  useEffect(() => {
    if (document.activeElement !== input.current) input.current!.value = selection.search ?? "";
  }, [selection.search]);
  useEffect(() => () => clearTimeout(timer.current), []);
  const typed = () => {
    clearTimeout(timer.current);
    timer.current = setTimeout(
      () => location.replace(linkWith({ search: input.current!.value, offset: 0 })),
      TYPING_MS,
    );
  };
  return (
    <div class="toolbar">
      <Tabs name="standing" all="All" choices={STANDINGS} current={selection.standing} counts={counts} />
      <label class="search">
        <Icon name="search" />
        <input
          ref={input}
          type="search"
          maxLength={200}
          placeholder="Name or label"
          aria-label="Search loops"
          onInput={typed}
        />
        <kbd aria-hidden="true">/</kbd>
      </label>
    </div>
  );
}

/** What stands in for a page of loops that has none. */
export function NoLoops({ selection: { search, standing, offset } }: { selection: Selection }) {
  if (standing === "failing" && !search && !offset) return <Empty icon="check" title="Nothing is failing" />;
  if (search || standing || offset) {
    return (
      <Empty icon="search" title="No loops match">
        <a href={linkWith({ search: "", standing: "", offset: 0 })}>Show all loops</a>
      </Empty>
    );
  }
  return (
    <Empty icon="loops" title="No loops yet" command="loops create command hello --every 1m --cmd 'echo hello'">
      A loop runs a command, a workflow or an agent on a schedule. Create one, and it appears here.
    </Empty>
  );
}
