import type { FailedNode } from "@/shared/api/types";
import { Notice } from "./Notice";

export const describeFailure = ({ name, message, handled }: FailedNode) =>
  `${name} failed${handled ? ", and the run fell back" : ""}: ${message}`;

/** Those that no error edge took over from. */
export const unhandled = (failures: FailedNode[] = []) =>
  failures.filter(({ handled }) => !handled);

/** The nodes that failed on the way to a result, which may look whole all the same. */
export function FailedSteps({ failures }: { failures?: FailedNode[] }) {
  if (!failures?.length) return null;
  return (
    <Notice tone={unhandled(failures).length > 0 ? "error" : "info"}>
      {failures.map((failure) => (
        <span key={failure.path} className="block">
          {describeFailure(failure)}
        </span>
      ))}
    </Notice>
  );
}
