import type { ComponentChildren as Children } from "preact";
import { useEffect } from "preact/hooks";
import { distance, moment, span } from "../format.ts";
import { type Live, refreshAll, useNow } from "../live.ts";
import { Icon, type IconName } from "./icon.tsx";
import type { Tone } from "./status.tsx";

interface HeadProps {
  title: string;
  above?: Children;
  beside?: Children;
  below?: Children;
  children?: Children;
}

/** A page's heading, with its actions as children. It also names the tab. */
export function PageHead({ title, above, beside, below, children }: HeadProps) {
  useEffect(() => void (document.title = `${title} · Loops`), [title]);
  return (
    <header class="page-head">
      <div class="page-title">
        {above && <nav class="crumbs" aria-label="Breadcrumb">{above}</nav>}
        <div class="title-line">
          <h1>{title}</h1>
          {beside}
        </div>
        {below && <p class="muted">{below}</p>}
      </div>
      {children && <div class="actions">{children}</div>}
    </header>
  );
}

export function Card({ title, aside, children }: { title?: string; aside?: Children; children: Children }) {
  return (
    <section class="card" aria-label={title}>
      {title && (
        <header>
          <h2>{title}</h2>
          {aside && <div class="aside">{aside}</div>}
        </header>
      )}
      {children}
    </section>
  );
}

interface EmptyProps {
  icon: IconName;
  title: string;
  /** A command that would fill the view. */
  command?: string;
  children?: Children;
}

export function Empty({ icon, title, command, children }: EmptyProps) {
  return (
    <div class="empty">
      <Icon name={icon} />
      <h3>{title}</h3>
      {children && <p>{children}</p>}
      {command && <code>{command}</code>}
    </div>
  );
}

export function Banner(
  { tone, icon = "warning", action, children }: { tone: Tone; icon?: IconName; action?: Children; children: Children },
) {
  return (
    <div class={`banner ${tone}`}>
      <Icon name={icon} />
      <div class="banner-text">{children}</div>
      {action && <div class="actions">{action}</div>}
    </div>
  );
}

/** A live value, or its loading or error state. A value that has gone stale stays, under a notice. */
export function Loaded<T>({ live: { value, error }, children }: { live: Live<T>; children(value: T): Children }) {
  if (value !== undefined) {
    return (
      <>
        {error && (
          <div class="stale" role="alert">
            <Banner tone="bad">
              <b>Not up to date.</b> {error.message}. Trying again.
            </Banner>
          </div>
        )}
        {children(value)}
      </>
    );
  }
  if (!error) {
    return <div class="skeleton" role="status" aria-label="Loading">{[1, 2, 3].map((n) => <i key={n} />)}</div>;
  }
  return (
    <div class="card failure" role="alert">
      <Empty icon={error.missing ? "search" : "warning"} title={error.missing ? "Not found" : "Cannot load this"}>
        {error.message}
      </Empty>
      {error.missing
        ? <a class="button" href="#/">Back to the overview</a>
        : <button type="button" class="button" onClick={refreshAll}>Try again</button>}
    </div>
  );
}

/** Names and values, less those that are unset. */
export function Facts({ values, wide }: { values: Record<string, Children>; wide?: boolean }) {
  return (
    <dl class={wide ? "stats" : "facts"}>
      {Object.entries(values).filter(([, value]) => value || value === 0).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** An instant relative to now, and in full on hover. */
export function When({ at }: { at?: string }) {
  const now = useNow();
  return at ? <time dateTime={at} title={moment(at)}>{distance(at, now)}</time> : <span class="muted">–</span>;
}

/** How long something took, or has taken so far. */
export function Took({ of }: { of: { startedAt?: string; finishedAt?: string; durationMs?: number } }) {
  const now = useNow();
  const soFar = of.startedAt && !of.finishedAt ? Math.floor((now - Date.parse(of.startedAt)) / 1000) * 1000 : undefined;
  return <>{soFar !== undefined && soFar < 1000 ? "0s" : span(of.durationMs ?? soFar)}</>;
}
