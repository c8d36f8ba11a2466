import { Panel, useStore } from "@xyflow/react";
import { lazy, memo, Suspense } from "react";
import { useCanvas } from "@/features/drawing/store/canvasStore";

const Examples = lazy(() => import("../list/Examples"));

/** What to do with a canvas that has a trigger at most. */
export const FirstSteps = memo(function FirstSteps() {
  const bare = useCanvas(
    ({ nodes }) => nodes.length < 2 && (nodes[0]?.type ?? "trigger") === "trigger",
  );
  const empty = useCanvas(({ nodes }) => nodes.length === 0);
  const roomy = useStore(({ width, height }) => width > 720 && height > 560);
  if (!bare) return null;

  return (
    <Panel
      position="bottom-center"
      className="pointer-events-none mb-20! w-[min(64rem,94%)] text-center"
    >
      <h2 className="text-lg font-semibold">
        {empty ? "An empty canvas" : "Add your first agent"}
      </h2>
      <p className="mb-3 text-muted">
        Drag {empty ? "a trigger" : "one"} in from the left{roomy && ", or open an example"}.
      </p>
      {roomy && (
        <div className="pointer-events-auto min-h-22">
          <Suspense>
            <Examples compact />
          </Suspense>
        </div>
      )}
    </Panel>
  );
});
