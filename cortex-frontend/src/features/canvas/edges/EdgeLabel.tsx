import { EdgeLabelRenderer } from "@xyflow/react";
import type { ReactNode } from "react";
import type { Route } from "./geometry";

export function EdgeLabel({
  route: { labelX, labelY },
  children,
}: {
  route: Pick<Route, "labelX" | "labelY">;
  children: ReactNode;
}) {
  return (
    <EdgeLabelRenderer>
      <div
        className="absolute text-xs font-medium whitespace-nowrap far:hidden"
        style={{ transform: `translate(-50%, -50%) translate(${labelX}px, ${labelY}px)` }}
      >
        {children}
      </div>
    </EdgeLabelRenderer>
  );
}
