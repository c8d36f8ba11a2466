import type { Passage } from "@/shared/api/types";
import { bodyOf } from "@/shared/format/passages";
import { PassageLink } from "./PassageLink";

/** The start of each passage that an agent was given. */
export function RecalledPassages({ passages }: { passages: Passage[] }) {
  if (passages.length === 0) return null;
  return (
    <ul aria-label="Passages recalled" className="grid grid-cols-1 gap-2">
      {passages.map((passage, index) => (
        <li
          key={`${passage.id}:${index}`}
          className="relative grid grid-cols-1 gap-0.5 rounded-lg border border-memory/30 px-3 py-2"
        >
          {passage.text ? (
            <>
              <PassageLink
                passage={passage}
                className="outline-none after:absolute after:inset-0 after:rounded-lg hover:after:ring hover:after:ring-edge/50 focus-visible:after:outline-2"
              />
              <p dir="auto" className="line-clamp-4 whitespace-pre-line">
                {bodyOf(passage).replace(/\n\s*\n/g, "\n")}
              </p>
            </>
          ) : (
            <p className="text-muted italic">This passage was erased with its document.</p>
          )}
        </li>
      ))}
    </ul>
  );
}
