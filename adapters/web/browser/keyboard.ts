/** Moves the focus among the rows of the page. */
function moveRow(by: number): void {
  const links = [...document.querySelectorAll<HTMLElement>("main a.row-link[href], main a.node")];
  const row = document.activeElement?.closest("tr, li, a.node");
  const at = links.findIndex((link) => row?.contains(link));
  links[Math.max(0, at + by)]?.focus();
}

/** `/` searches, `j` and `k` move among rows, and a digit opens that section. */
export function onKey(event: KeyboardEvent): void {
  const { key, target, ctrlKey, metaKey, altKey } = event;
  if (ctrlKey || metaKey || altKey || document.querySelector("dialog")) return;
  if (target instanceof HTMLInputElement) {
    if (target.type === "search" && (key === "ArrowDown" || key === "Enter")) moveRow(1);
    else return;
  } else if (key === "/") document.querySelector<HTMLElement>("input[type=search]")?.focus();
  else if (key === "j" || key === "k") moveRow(key === "j" ? 1 : -1);
  else if (/^[1-9]$/.test(key)) document.querySelectorAll<HTMLElement>(".sections a")[Number(key) - 1]?.click();
  else return;
  event.preventDefault();
}
