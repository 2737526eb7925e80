import { useEffect, useMemo, useRef } from "preact/hooks";
import type { OutputOf } from "../../../../core/capabilities.ts";
import { capitalized } from "../format.ts";
import { layOut, NODE } from "../graph_layout.ts";
import { useLive, WAIT_MS } from "../live.ts";
import { linkWith, runLink } from "../route.ts";
import { api } from "../session.ts";
import { Decision } from "./controls.tsx";
import { Banner, Card, Facts, Loaded, Took } from "./layout.tsx";
import { Log } from "./log.tsx";
import { lookOf, StatusMark } from "./status.tsx";

/** Lets a burst of events cost one look at the steps. */
const SETTLE_MS = 100;
const EVENTS_PAGE = 1000;

type Step = OutputOf<"listWorkflowSteps">["steps"][number];

function Graph({ steps, chosen }: { steps: Step[]; chosen: Step }) {
  const { places, edges, width, height } = useMemo(() => layOut(steps), []);
  const frame = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const { x, y } = places.get(chosen.stepId)!;
    const { clientWidth, clientHeight } = frame.current!;
    frame.current!.scrollTo(x + (NODE.width - clientWidth) / 2, y + (NODE.height - clientHeight) / 2);
  }, [chosen.stepId]);
  const done = new Set(steps.filter(({ status }) => status === "succeeded").map(({ stepId }) => stepId));
  return (
    <div ref={frame} class="graph">
      <div style={{ width: `${width}px`, height: `${height}px` }}>
        <svg width={width} height={height} aria-hidden="true">
          {edges.map(({ from, to, path }) => (
            <path key={`${from} ${to}`} d={path} class={done.has(from) ? "done" : ""} />
          ))}
        </svg>
        {steps.map((step) => {
          const { stepId, status, startedAt, dependsOn } = step;
          const { x, y } = places.get(stepId)!;
          return (
            <a
              key={stepId}
              class={`node ${lookOf(status).tone}`}
              href={linkWith({ step: stepId })}
              aria-current={step === chosen}
              title={dependsOn.length > 0 ? `${stepId}, after ${dependsOn.join(", ")}` : stepId}
              style={{ left: `${x}px`, top: `${y}px`, width: `${NODE.width}px`, height: `${NODE.height}px` }}
            >
              <StatusMark status={status} />
              <b>{stepId}</b>
              <small>
                {capitalized(status)}
                {startedAt && (
                  <>
                    {" · "}
                    <Took of={step} />
                  </>
                )}
              </small>
            </a>
          );
        })}
      </div>
    </div>
  );
}

function StepDetail({ step }: { step: Step }) {
  const { id, stepId, type, status, error, outputs = {}, attempt, claimedBy, dependsOn, goalRunId } = step;
  const values = {
    Status: capitalized(status),
    Kind: capitalized(type),
    Question: step.message,
    After: dependsOn.join(", "),
    Cause: error,
    Worker: claimedBy,
    Outputs: Object.entries(outputs).filter(([, value]) => value).map(([name, value]) => `${name} = ${value}`).join(
      "\n",
    ),
    Run: id && <a href={runLink(id)}>Attempt {attempt}</a>,
  };
  return (
    <>
      {id && type !== "approval" && !goalRunId && <Log id={id} title={`Output of ${stepId}`} />}
      <Card title={`Step ${stepId}`}>
        <Facts values={values} />
      </Card>
    </>
  );
}

/** The step that a reader most likely came for. */
function mostTelling(steps: Step[]): Step {
  return steps.find(({ status }) => lookOf(status).tone === "bad") ??
    steps.find(({ status }) => status === "running") ??
    steps.findLast(({ id, type }) => id && type !== "approval") ?? steps[0]!;
}

/** A workflow's run: its approvals, its graph, and one step's output. Each of its events brings a new look. */
export function WorkflowRun({ id, stepId }: { id: string; stepId: string | null }) {
  const live = useLive<{ steps: Step[]; after: number; complete: boolean }>({
    async load(previous, signal) {
      const { after = 0 } = previous ?? {};
      const wait = { after, limit: EVENTS_PAGE, waitMs: previous ? WAIT_MS : 0 };
      const { events, complete } = await api.listWorkflowEvents({ id, ...wait }, { signal });
      return { ...await api.listWorkflowSteps({ id }), after: events.at(-1)?.sequence ?? after, complete };
    },
    restMs: ({ complete }) => complete ? undefined : SETTLE_MS,
  });
  return (
    <Loaded live={live}>
      {({ steps }) => {
        const chosen = steps.find((step) => step.stepId === stepId) ?? mostTelling(steps);
        const succeeded = steps.filter(({ status }) => status === "succeeded").length;
        return (
          <>
            {steps.filter(({ status }) => status === "waiting").map((step) => (
              <Banner key={step.stepId} tone="warn" icon="person" action={<Decision {...step} />}>
                <b>{step.stepId} waits for approval.</b> {step.message}
              </Banner>
            ))}
            <Card title="Steps" aside={`${succeeded} of ${steps.length} succeeded`}>
              <Graph steps={steps} chosen={chosen} />
            </Card>
            <StepDetail step={chosen} />
          </>
        );
      }}
    </Loaded>
  );
}
