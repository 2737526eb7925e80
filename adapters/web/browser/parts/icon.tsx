const RING = "M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5";

const PATHS = {
  check: `${RING}M5.3 8.2l1.9 1.9l3.5-3.9`,
  cross: "M5.4 1.75h5.2l3.65 3.65v5.2l-3.65 3.65h-5.2l-3.65-3.65v-5.2zM5.9 5.9l4.2 4.2M10.1 5.9l-4.2 4.2",
  spinner: "M8 1.75a6.25 6.25 0 1 1-6.25 6.25",
  clock: `${RING}M8 4.8V8l2.2 1.4`,
  paused: `${RING}M6.4 5.8v4.4M9.6 5.8v4.4`,
  dash: `${RING}M5.3 8h5.4`,
  slash: `${RING}M3.7 12.3l8.6-8.6`,
  ring: RING,
  warning: "M8 2l6.5 11.5h-13zM8 6.6v3M8 11.6v.01",
  person: "M8 2.2a2.7 2.7 0 1 0 0 5.4a2.7 2.7 0 0 0 0-5.4M2.8 13.8c.4-2.7 2.5-3.9 5.2-3.9s4.8 1.2 5.2 3.9",
  play: "M4.5 2.8v10.4L13 8z",
  pause: "M5.3 3v10M10.7 3v10",
  resume: "M3 3v10M6.5 3v10L13.5 8z",
  stop: "M3.5 3.5h9v9h-9z",
  search: "M7 2.25a4.75 4.75 0 1 0 0 9.5a4.75 4.75 0 0 0 0-9.5M10.5 10.5l3.3 3.3",
  loops: "M13.5 8a5.5 5.5 0 1 1-1.8-4.07M12.3 1.5v3h-3",
  timeline: "M2 4h6M6 8h8M3.5 12h6.5",
  runs: "M5.5 4H14M5.5 8H14M5.5 12H14M2.3 4h.01M2.3 8h.01M2.3 12h.01",
  workflow: "M2 2h4.5v4.5H2zM9.5 9.5H14V14H9.5zM4.25 6.5v3.25a2 2 0 0 0 2 2H9.5",
  routes: "M2 8h4l3-4.5h5M6 8l3 4.5h5M12 1.5l2 2l-2 2M12 10.5l2 2l-2 2",
  bell: "M3 11.5c.8-1 1.2-2 1.2-5a3.8 3.8 0 0 1 7.6 0c0 3 .4 4 1.2 5zM6.7 13.9h2.6",
  runners: "M2 2.5h12V7H2zM2 9h12v4.5H2zM4.5 4.75h.01M4.5 11.25h.01",
  usage: "M3 13.5v-4M8 13.5v-11M13 13.5V6",
  command: "M2.8 4.2L6.6 8l-3.8 3.8M8.5 12h5",
  agent: "M8 1.8l1.7 4.5L14.2 8l-4.5 1.7L8 14.2L6.3 9.7L1.8 8l4.5-1.7z",
  theme: `${RING}M8 1.75v12.5M8 5l4.5-1M8 8h6M8 11l4.5 1`,
  leave: "M6.5 2.5H3v11h3.5M7 8h7M11.3 5.2L14 8l-2.7 2.8",
  download: "M8 2v8M4.8 7L8 10.2L11.2 7M2.8 13.5h10.4",
};

export type IconName = keyof typeof PATHS;

/** A picture beside words that say the same. */
export function Icon({ name }: { name: IconName }) {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
