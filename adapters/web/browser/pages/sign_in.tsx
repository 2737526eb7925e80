import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../../../../core/errors.ts";
import { useLive } from "../live.ts";
import { Banner } from "../parts/layout.tsx";
import { session, signIn } from "../session.ts";

const isEmbedded = async () => (await (await fetch("version")).json()).persistence === "sqlite";

export function SignInPage() {
  const [fault, setFault] = useState("");
  const embedded = useLive({ load: isEmbedded, restMs: () => undefined }).value;
  useEffect(() => {
    document.title = "Sign in · Loops";
    document.querySelector("input")!.focus();
  }, []);
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement);
    signIn(String(form.get("key")).trim(), form.has("remember")).catch((error) => setFault(messageOf(error)));
  };
  return (
    <main class="sign-in">
      <form class="card" onSubmit={submit}>
        <img src="ui/icon.svg" alt="" width="40" height="40" />
        <h1>Sign in to Loops</h1>
        <p class="muted">
          {embedded
            ? (
              <>
                Open the newest link that <code>loops ui</code> printed, or paste the token from <code>ui.token</code>
                {" "}
                in the data directory.
              </>
            )
            : "Paste your API key. Its role decides what you can do here."}
        </p>
        <div role="alert">{(fault || session.notice) && <Banner tone="bad">{fault || session.notice}</Banner>}</div>
        <label>
          {embedded ? "Token" : "API key"} <input name="key" type="password" autocomplete="current-password" required />
        </label>
        <label class="check">
          <input name="remember" type="checkbox" /> Stay signed in on this device
        </label>
        <button type="submit" class="button primary">Sign in</button>
      </form>
    </main>
  );
}
