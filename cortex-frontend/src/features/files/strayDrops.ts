/** A file that misses its target would be opened by the browser, in place of the page. */
export function refuseStrayDrops() {
  addEventListener("dragover", (event) => {
    const { dataTransfer, defaultPrevented, target } = event;
    if (defaultPrevented || !dataTransfer?.types.includes("Files")) return;
    if (target instanceof HTMLInputElement && target.type === "file") return;
    event.preventDefault();
    dataTransfer.dropEffect = "none";
  });
}
