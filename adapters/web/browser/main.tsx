/// <reference lib="dom" />
/// <reference lib="dom.iterable" />
import { render } from "preact";
import { onKey } from "./keyboard.ts";
import { SignInPage } from "./pages/sign_in.tsx";
import { currentRoute } from "./route.ts";
import { resumeSession, session } from "./session.ts";
import { Shell } from "./shell.tsx";
import { applyTheme } from "./theme.ts";

function draw(): void {
  render(session.key ? <Shell route={currentRoute()} /> : <SignInPage />, document.getElementById("app")!);
}

/** A new link pasted into an open tab changes only the fragment. */
const arrive = () => resumeSession().then(draw);

applyTheme();
session.onChange = draw;
addEventListener("hashchange", arrive);
addEventListener("keydown", onKey);
arrive();
