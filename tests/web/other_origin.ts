import assert from "node:assert/strict";

/** In a signed-in browser, a page of ours on another port tries to pause the loop `a-fine`, and to frame the dashboard. */
export async function checkOtherOriginIsPowerless({ tab, app }): Promise<void> {
  const { origin } = new URL(tab.url());
  const pause = `${origin}/v1/loops/a-fine/pause`;
  const html = `<form method=post action="${pause}"><button>Send</button></form><iframe src="${origin}/"></iframe>`;
  await using site = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    () => new Response(html, { headers: { "content-type": "text/html" } }),
  );
  await using page = await tab.context().newPage();
  await page.goto(`http://127.0.0.1:${site.addr.port}/`);
  assert.equal(await page.frames()[1].locator("#app").count(), 0, "the dashboard is not framed");
  const outcomes = await page.evaluate((url) =>
    Promise.all([
      { mode: "no-cors", body: "{}" },
      { headers: { "content-type": "application/json" }, body: "{}" },
    ].map((init) =>
      fetch(url, { method: "POST", credentials: "include", ...init }).then((r) => r.type, () => "refused")
    )), pause);
  assert.deepEqual(outcomes, ["opaque", "refused"]);
  await page.getByRole("button").click();
  await page.getByText("missing_token").waitFor();
  assert.equal((await app.getLoop({ id: "a-fine" })).loop.status, "active");
  assert.deepEqual(await tab.context().cookies(), []);

  // The dashboard's own policy: markup from a string, and a request to anywhere else.
  await page.goto(origin);
  const breaches = await page.evaluate(async (elsewhere) => [
    await Promise.try(() => document.body.innerHTML = "<b></b>").catch(({ name }) => name),
    await fetch(elsewhere, { mode: "no-cors" }).then(() => "sent", ({ name }) => name),
  ], `http://127.0.0.1:${site.addr.port}/`);
  assert.deepEqual(breaches, ["TypeError", "TypeError"]);
}
