import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { visibleText } from "../../../../core/overview/visible_text.ts";
import type { RunView } from "../../../../core/runs/view.ts";
import { counted } from "../format.ts";
import { useConstant, useLive, WAIT_MS } from "../live.ts";
import { api } from "../session.ts";
import { type LogLine, Transcript } from "../transcript.ts";
import { Icon } from "./icon.tsx";
import { Card, Loaded } from "./layout.tsx";

const WINDOW_LINES = 1000;
const MAX_LINE_LENGTH = 5000;
const NEAR_END_PX = 40;

function download(name: string, lines: LogLine[]): void {
  const href = URL.createObjectURL(new Blob([lines.map(({ text }) => `${text}\n`).join("")]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

function shownText({ text }: LogLine): string {
  const visible = visibleText(text);
  return visible.length > MAX_LINE_LENGTH
    ? `${visible.slice(0, MAX_LINE_LENGTH)}… (the download has the rest)`
    : visible;
}

/** The last lines. They follow the output until the reader scrolls up, and then stand still. */
function Lines({ lines, silence }: { lines: LogLine[]; silence: string }) {
  const box = useRef<HTMLDivElement>(null);
  const [pinnedAt, pin] = useState<number | undefined>(undefined);
  const first = pinnedAt ?? Math.max(0, lines.length - WINDOW_LINES);
  const shown = lines.slice(first, first + 2 * WINDOW_LINES);
  const later = lines.length - first - shown.length;
  useLayoutEffect(() => {
    if (pinnedAt === undefined) box.current!.scrollTop = box.current!.scrollHeight;
  });
  const scrolled = () => {
    const { scrollHeight, scrollTop, clientHeight } = box.current!;
    pin(later === 0 && scrollHeight - scrollTop - clientHeight < NEAR_END_PX ? undefined : first);
  };
  const move = (by: number, label: string) => (
    <button
      type="button"
      class="more"
      onClick={() => pin(Math.max(0, first + by))}
    >
      {label}
    </button>
  );
  return (
    <div class="log-frame">
      <div ref={box} class="log" role="log" aria-label="Output" tabIndex={0} onScroll={scrolled}>
        {first > 0 && move(-WINDOW_LINES, `Show earlier (${counted(first, "line")})`)}
        {shown.map((line) => <p key={line.number} class={line.kind} data-line={line.number}>{shownText(line)}</p>)}
        {later > 0 && move(WINDOW_LINES, `Show later (${counted(later, "line")})`)}
        {lines.length === 0 && <p class="note">{silence}</p>}
      </div>
      {pinnedAt !== undefined && (
        <button type="button" class="button" onClick={() => pin(undefined)}>Jump to end</button>
      )}
    </div>
  );
}

function Output({ id, title, raw, toggleRaw }: { id: string; title: string; raw: boolean; toggleRaw(): void }) {
  const transcript = useConstant(() => new Transcript(raw));
  const [search, setSearch] = useState("");
  const live = useLive<RunView>({
    async load(previous, signal) {
      const page = await api.readOutput({ id, offset: transcript.offset, waitMs: previous ? WAIT_MS : 0 }, { signal });
      // A later round has begun at the same offset.
      if (!signal.aborted) transcript.add(page);
      return page.run;
    },
    restMs: () => transcript.complete ? undefined : 0,
  });
  const wanted = search.toLowerCase();
  const lines = search ? transcript.lines.filter(({ text }) => text.toLowerCase().includes(wanted)) : transcript.lines;
  const silence = search ? "No line matches." : transcript.complete ? "It wrote nothing." : "Waiting for output…";
  const tools = (
    <>
      <label class="search">
        <Icon name="search" />
        <input
          type="search"
          placeholder="Filter lines"
          aria-label="Filter lines"
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
      </label>
      {live.value?.provider && (
        <button type="button" class="button" aria-pressed={raw} onClick={toggleRaw}>Raw events</button>
      )}
      <button
        type="button"
        class="button bare"
        title="Download"
        aria-label="Download"
        onClick={() => download(`${id}.log`, transcript.lines)}
      >
        <Icon name="download" />
      </button>
    </>
  );
  return (
    <Card title={title} aside={tools}>
      <Loaded live={live}>{() => <Lines key={search} lines={lines} silence={silence} />}</Loaded>
    </Card>
  );
}

/** A run's output, live through the API's long poll. */
export function Log({ id, title = "Output" }: { id: string; title?: string }) {
  const [raw, setRaw] = useState(false);
  return <Output key={`${id} ${raw}`} id={id} title={title} raw={raw} toggleRaw={() => setRaw(!raw)} />;
}
