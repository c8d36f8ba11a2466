import type { Said } from "@/shared/api/types";
import { Byline } from "./Byline";

/** Messages as an agent was given them. */
export function RecalledMessages({ messages }: { messages: Said[] }) {
  if (messages.length === 0) return null;
  return (
    <ul aria-label="Messages recalled" className="grid grid-cols-1 gap-2">
      {messages.map((said, index) => (
        <li key={`${said.id}:${index}`} className="grid gap-0.5 rounded-lg border px-3 py-2">
          {said.text ? (
            <>
              <Byline message={said} />
              <p dir="auto" className="whitespace-pre-wrap">
                {said.text.trimEnd()}
              </p>
            </>
          ) : (
            <p className="text-muted italic">This message was erased.</p>
          )}
        </li>
      ))}
    </ul>
  );
}
