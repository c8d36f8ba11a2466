import type { VisitorTurn } from "@/shared/api/types";
import { count } from "@/shared/format/format";
import { PassageSource, PassageText } from "@/shared/ui/PassageText";

/** The passages that a reply rests on. They lead nowhere, since a visitor may not read the rest. */
export function Sources({ citations }: Pick<VisitorTurn, "citations">) {
  if (citations.length === 0) return null;
  return (
    <details>
      <summary className="w-fit rounded-xs py-0.5 text-muted hover:text-text">
        {count(citations.length, "source")}
      </summary>
      <ul aria-label="Sources" className="mt-1.5 grid grid-cols-1 gap-2">
        {citations.map((passage, index) => (
          <li key={index} className="grid grid-cols-1 gap-1 rounded-lg border px-3 py-2">
            <p className="text-sm">
              <PassageSource passage={passage} />
            </p>
            <PassageText passage={passage} />
          </li>
        ))}
      </ul>
    </details>
  );
}
