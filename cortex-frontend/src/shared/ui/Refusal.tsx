import { ApiError } from "@/shared/api/client";
import { Notice } from "./Notice";

/** Why something that needs a sound canvas was not done. */
export function Refusal({ lead, error }: { lead: string; error: Error }) {
  const problems = error instanceof ApiError ? error.problems : [];
  return (
    <Notice tone="error">
      {lead} {problems.length > 0 ? "Fix this on the canvas first:" : error.message}
      <ul className="list-disc pl-4 empty:hidden">
        {problems.map(({ message }, index) => (
          <li key={index}>{message}</li>
        ))}
      </ul>
    </Notice>
  );
}
