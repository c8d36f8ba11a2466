const SAVE_GRACE_MS = 60_000;

/** Hand a file to the browser's downloads. */
export function saveFile(name: string, content: Blob) {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVE_GRACE_MS);
}
