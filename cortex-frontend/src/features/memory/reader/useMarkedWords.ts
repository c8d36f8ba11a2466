import { useEffect, type RefObject } from "react";

const NAME = "found";

export const patternOf = (words: string) =>
  new RegExp(
    words.replace(/[^\p{L}\p{N}\s]/gu, (sign) => `\\u{${hex(sign)}}`).replace(/\s+/g, "\\s+"),
    "giu",
  );

const hex = (sign: string) => sign.codePointAt(0)?.toString(16);

/** Marks some words in whatever an element shows, without touching its content. */
export function useMarkedWords(ref: RefObject<HTMLElement | null>, words: string) {
  useEffect(() => {
    if (!words || !ref.current || !("highlights" in CSS)) return;
    const [pattern, marks] = [patternOf(words), new Highlight()];
    const texts = document.createTreeWalker(ref.current, NodeFilter.SHOW_TEXT);
    for (let node = texts.nextNode(); node; node = texts.nextNode()) {
      for (const { index, 0: found } of node.textContent?.matchAll(pattern) ?? []) {
        const range = new Range();
        range.setStart(node, index);
        range.setEnd(node, index + found.length);
        marks.add(range);
      }
    }
    CSS.highlights.set(NAME, marks);
    return () => void CSS.highlights.delete(NAME);
  });
}
