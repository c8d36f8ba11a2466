import type { FailedNode } from "@/shared/api/types";
import { Notice } from "./Notice";

export const describeFailure = ({ name, message }: FailedNode) => `${name} failed: ${message}`;

/** The nodes that failed on the way to a result, which may look whole all the same. */
export function FailedSteps({ failures }: { failures?: FailedNode[] }) {
  if (!failures?.length) return null;
  return (
    <Notice tone="error">
      {failures.map((failure) => (
        <span key={failure.path} className="block">
          {describeFailure(failure)}
        </span>
      ))}
    </Notice>
  );
}
