import type { FunctionComponent } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { AlertsPage } from "./pages/alerts.tsx";
import { LoopPage } from "./pages/loop.tsx";
import { OverviewPage } from "./pages/overview.tsx";
import { RoutesPage } from "./pages/routes.tsx";
import { RunPage, RunsPage } from "./pages/run.tsx";
import { RunnersPage } from "./pages/runners.tsx";
import { TimelinePage } from "./pages/timeline.tsx";
import { UsagePage } from "./pages/usage.tsx";
import { WorkflowsPage } from "./pages/workflows.tsx";
import { Toasts } from "./parts/action.tsx";
import { Icon, type IconName } from "./parts/icon.tsx";
import { Empty } from "./parts/layout.tsx";
import type { Route } from "./route.ts";
import { signOut } from "./session.ts";
import { switchTheme } from "./theme.ts";

type Page = FunctionComponent<Route>;

const SECTIONS: { path: string; name: string; icon: IconName; List: Page; One?: Page }[] = [
  { path: "loops", name: "Overview", icon: "loops", List: OverviewPage, One: LoopPage },
  { path: "timeline", name: "Timeline", icon: "timeline", List: TimelinePage },
  { path: "runs", name: "Runs", icon: "runs", List: RunsPage, One: RunPage },
  { path: "workflows", name: "Workflows", icon: "workflow", List: WorkflowsPage },
  { path: "routes", name: "Routes", icon: "routes", List: RoutesPage },
  { path: "alerts", name: "Alerts", icon: "bell", List: AlertsPage },
  { path: "runners", name: "Runners", icon: "runners", List: RunnersPage },
  { path: "usage", name: "Usage", icon: "usage", List: UsagePage },
];

const NoPage: Page = () => (
  <Empty icon="search" title="There is no such page">
    <a href="#/">Back to the overview</a>
  </Empty>
);

/** The navigation, around the page that the address names. */
export function Shell({ route }: { route: Route }) {
  const section = SECTIONS.find(({ path }) => path === (route.section || "loops"));
  const Page = (route.id ? section?.One : section?.List) ?? NoPage;
  const place = `${section?.path}/${route.id}`;
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    main.current!.focus({ preventScroll: true });
    document.querySelector(".sections [aria-current=page]")?.scrollIntoView({ block: "nearest", inline: "center" });
  }, [place]);
  useEffect(() => void scrollTo(0, 0), [place, route.query.get("offset")]);
  return (
    <div class="shell">
      <button type="button" class="button skip" onClick={() => main.current!.focus()}>Skip to content</button>
      <aside>
        <a class="brand" href="#/">
          <img src="ui/icon.svg" alt="" width="24" height="24" />Loops
        </a>
        <nav class="sections" aria-label="Sections">
          {SECTIONS.map(({ path, name, icon }) => (
            <a key={path} href={`#/${path}`} aria-current={path === section?.path ? "page" : undefined}>
              <Icon name={icon} />
              {name}
            </a>
          ))}
        </nav>
        <div class="settings">
          <button type="button" onClick={switchTheme}>
            <Icon name="theme" />
            <span>Switch theme</span>
          </button>
          <button type="button" onClick={signOut}>
            <Icon name="leave" />
            <span>Sign out</span>
          </button>
        </div>
      </aside>
      <main ref={main} tabIndex={-1}>
        <Page key={place} {...route} />
      </main>
      <Toasts />
    </div>
  );
}
