import { useShallow } from "zustand/shallow";
import { configure } from "@/features/drawing/editing/edits";
import { hasErrorPort, isErrorEdge } from "@/features/drawing/graph/errorEdges";
import {
  canRetry,
  retriesOf,
  USUAL_RETRY,
  type Fallible,
} from "@/features/drawing/graph/failureSettings";
import { nodeName, useCanvas } from "@/features/drawing/store/canvasStore";
import { NumberField } from "@/shared/ui/DraftFields";
import { Select } from "@/shared/ui/Fields";
import { Fold } from "./Fold";

const RETRY_NOTES: Partial<Record<Fallible["kind"], string>> = {
  tool: "Left empty, a tool that reads is tried twice more after a passing fault. A write that may have gone through is never repeated.",
  pipeline: "This goes for each node inside that has no retries of its own.",
  loop: "This goes for each node inside that has no retries of its own.",
};

export function FailureSettings({ spec }: { spec: Fallible }) {
  const fallbacks = useCanvas(
    useShallow((canvas) =>
      canvas.edges
        .filter((edge) => edge.source === spec.id && isErrorEdge(edge, spec))
        .map(({ target }) => nodeName(canvas, target)),
    ),
  ).join(", ");
  const stops = spec.config?.on_error === "stop";
  const retries = retriesOf(spec);
  const ending = stops ? "stops the run" : fallbacks ? "falls back" : "the run goes on";
  const gist = retries ? `${retries} ${retries === 1 ? "retry" : "retries"}, ${ending}` : ending;

  return (
    <Fold title="When it fails" gist={gist.charAt(0).toUpperCase() + gist.slice(1)}>
      {canRetry(spec) && <RetryFields spec={spec} />}
      <Select
        label="If it has failed"
        hint={
          stops
            ? `${fallbacks ? `The error still goes to ${fallbacks}. ` : ""}No other node starts, and the run fails.`
            : fallbacks
              ? `The error goes to ${fallbacks}, and its other edges are not taken.`
              : "Nodes that can do without it still run."
        }
        value={stops ? "stop" : "continue"}
        onChange={({ target }) =>
          configure(spec, { on_error: target.value === "stop" ? "stop" : undefined })
        }
      >
        <option value="continue">Let the run go on</option>
        <option value="stop">Stop the run</option>
      </Select>
      {!fallbacks && hasErrorPort(spec) && (
        <p className="text-sm text-muted">
          To have another node take over, drag from the red port on this one’s card, or choose “When
          it fails” under Connections.
        </p>
      )}
    </Fold>
  );
}

function RetryFields({ spec }: { spec: Fallible }) {
  const retry = spec.config?.retry;
  const retries = retriesOf(spec);
  const note = RETRY_NOTES[spec.kind];
  return (
    <>
      <div className="grid grid-cols-2 gap-3">
        <NumberField
          label="Retries"
          hint="Further attempts."
          placeholder={spec.kind === "tool" ? "Default" : "0"}
          min={0}
          max={10}
          value={retries}
          onChange={(times) =>
            configure(spec, { retry: times === undefined ? undefined : { ...retry, times } })
          }
        />
        {retries ? (
          <NumberField
            label="First wait"
            hint="Seconds. It doubles."
            placeholder={String(USUAL_RETRY.seconds)}
            fractions
            min={0}
            max={60}
            value={retry?.seconds}
            onChange={(seconds) => configure(spec, { retry: { ...retry, seconds } })}
          />
        ) : null}
      </div>
      {note && <p className="-mt-1 text-sm text-muted">{note}</p>}
    </>
  );
}
