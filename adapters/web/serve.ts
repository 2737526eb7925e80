import type { Hono } from "hono";

const FILES = [
  ["/", "html", "text/html"],
  ["/ui/app.js", "script", "text/javascript"],
  ["/ui/app.css", "style", "text/css"],
  ["/ui/icon.svg", "icon", "image/svg+xml"],
] as const;

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join("; ");

const HEADERS = {
  "content-security-policy": POLICY,
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
  "cache-control": "no-cache",
};

/** Adds the dashboard's files to an API. They hold no data, so they need no key, and they load on first use. */
export function serveDashboard(api: Hono): void {
  for (const [path, name, type] of FILES) {
    api.get(path, async () => {
      const { PAGES } = await import("./pages.bundle.ts");
      return new Response(PAGES[name], { headers: { ...HEADERS, "content-type": `${type}; charset=utf-8` } });
    });
  }
}
