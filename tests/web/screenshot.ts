// Writes docs/dashboard.png from real runs: deno task build && deno run -A tests/web/screenshot.ts
import { Machine } from "../support/machine.ts";
import { launchChromium, openTab, serveUi } from "./browser.ts";
import { stageShowcase } from "./showcase.ts";

await using machine = new Machine();
await stageShowcase(machine);
await using browser = await launchChromium();
const screen = { viewport: { width: 1280, height: 800 }, deviceScaleFactor: 1.5, reducedMotion: "reduce" };
await using tab = await openTab(browser, (await serveUi(machine)).link, screen);
await tab.see("waits for approval");
await tab.see(/^[3-9]s$/, ".chip");
await tab.screenshot({ path: `${import.meta.dirname}/../../docs/dashboard.png` });
