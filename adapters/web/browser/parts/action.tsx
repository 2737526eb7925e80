import type { ComponentChildren as Children } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../../../core/errors.ts";
import { refreshAll } from "../live.ts";
import { Icon, type IconName } from "./icon.tsx";
import { Banner } from "./layout.tsx";

const TOAST_MS = 6000;

type Toast = { text: string; failed?: boolean; link?: string };
let showToast = (_: Toast): void => {};

/** Where actions report. A failure stays until it is dismissed. */
export function Toasts() {
  const [toast, setToast] = useState<Toast | undefined>(undefined);
  showToast = setToast;
  const dismiss = () => setToast(undefined);
  useEffect(() => {
    const timer = toast?.failed ? undefined : setTimeout(dismiss, TOAST_MS);
    return () => clearTimeout(timer);
  }, [toast]);
  const action = toast?.link
    ? <a class="button" href={toast.link} onClick={dismiss}>View run</a>
    : toast?.failed && <button type="button" class="button" onClick={dismiss}>Dismiss</button>;
  return (
    <div class="toasts" aria-live="polite">
      {toast && (
        <Banner tone={toast.failed ? "bad" : "good"} icon={toast.failed ? "warning" : "check"} action={action}>
          {toast.text}
        </Banner>
      )}
    </div>
  );
}

/** A question before an action that cannot be undone. The action gets the reason, if one is given. */
export interface Question {
  title: string;
  detail?: Children;
}

interface ActionProps {
  label: string;
  icon?: IconName;
  look?: "primary" | "danger" | "bare";
  /** What a button that shows only its icon acts on. */
  subject?: string;
  ask?: Question;
  run(reason?: string): Promise<Toast | string>;
}

function Dialog({ ask, label, look, onClose }: ActionProps & { onClose(answer?: { reason?: string }): void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const reason = useRef<HTMLInputElement>(null);
  useEffect(() => dialog.current!.showModal(), []);
  const closed = () =>
    onClose(dialog.current!.returnValue ? { reason: reason.current!.value.trim() || undefined } : undefined);
  return (
    <dialog ref={dialog} onClose={closed} aria-label={ask!.title}>
      <form method="dialog">
        <h2>{ask!.title}</h2>
        {ask!.detail && <p class="muted">{ask!.detail}</p>}
        <label>
          Reason (optional) <input ref={reason} maxLength={1000} />
        </label>
        <div class="actions">
          <button type="button" class="button" onClick={() => dialog.current!.close()}>Back</button>
          <button type="submit" class={`button ${look}`} value="yes">{label}</button>
        </div>
      </form>
    </dialog>
  );
}

/** A button that changes something, reports what came of it, and refreshes every view. */
export function Action(props: ActionProps) {
  const { label, icon, look = "", subject, ask, run } = props;
  const [state, setState] = useState<"idle" | "asking" | "busy">("idle");
  async function perform(reason?: string): Promise<void> {
    setState("busy");
    const outcome = await run(reason).catch((error) => ({ text: messageOf(error), failed: true }));
    showToast(typeof outcome === "string" ? { text: outcome } : outcome);
    setState("idle");
    refreshAll();
  }
  return (
    <>
      <button
        type="button"
        class={`button ${look}`}
        title={subject && label}
        aria-label={subject && `${label}: ${subject}`}
        aria-busy={state === "busy"}
        onClick={() => state === "idle" && (ask ? setState("asking") : perform())}
      >
        {icon && <Icon name={icon} />}
        {!subject && label}
      </button>
      {state === "asking" && <Dialog {...props} onClose={(yes) => yes ? perform(yes.reason) : setState("idle")} />}
    </>
  );
}
