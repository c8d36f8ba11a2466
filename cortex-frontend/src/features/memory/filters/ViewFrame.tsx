import type { ReactNode } from "react";

interface ViewFrameProps {
  label: string;
  /** Stays above what scrolls. */
  controls: ReactNode;
  children: ReactNode;
}

/** A view of cards under a row of controls. */
export function ViewFrame({ label, controls, children }: ViewFrameProps) {
  return (
    <section
      aria-label={label}
      tabIndex={-1}
      className="flex min-h-0 flex-1 flex-col outline-none max-sm:flex-[1_0_auto]"
    >
      <div className="flex shrink-0 flex-wrap items-center gap-2 border-b px-6 py-3">
        {controls}
      </div>
      <div
        tabIndex={0}
        className="relative flex-1 overflow-y-auto bg-canvas -outline-offset-2 max-sm:flex-[1_0_auto]"
      >
        <div className="grid max-w-300 grid-cols-1 gap-3 px-6 py-4">{children}</div>
      </div>
    </section>
  );
}
