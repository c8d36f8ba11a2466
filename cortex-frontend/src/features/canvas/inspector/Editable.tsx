import type { ReactNode } from "react";
import { useViewOnly } from "@/features/drawing/store/canvasStore";

/** Settings, which a viewer can read but not change. */
export function Editable({ children }: { children: ReactNode }) {
  const viewOnly = useViewOnly();
  return (
    // Disabled fields take no focus, and the keyboard needs some to scroll with.
    <div tabIndex={viewOnly ? 0 : undefined} className="-outline-offset-2">
      <fieldset disabled={viewOnly} className="min-w-0 divide-y">
        {children}
      </fieldset>
    </div>
  );
}
