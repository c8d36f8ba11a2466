import { X } from "lucide-react";
import { useLayoutEffect, useRef, type ReactNode } from "react";
import { create } from "zustand";
import { IconButton } from "./Button";

const MIN_WIDTH = 280;
const MAX_WIDTH = 640;
const KEY_STEPS: Record<string, number> = { ArrowLeft: 16, ArrowRight: -16 };

// Shared, so that one panel replacing another keeps the width. The chat stands beside the others.
const useWidths = create(() => ({ details: 320, chat: 360 }));

interface SidePanelProps {
  slot?: "details" | "chat";
  label: string;
  heading: ReactNode;
  actions?: ReactNode;
  /** For a panel that opens far, in tab order, from what opened it. */
  takesFocus?: boolean;
  onClose: () => void;
  children: ReactNode;
}

export function SidePanel({
  slot = "details",
  label,
  heading,
  actions,
  takesFocus,
  onClose,
  children,
}: SidePanelProps) {
  const width = useWidths((widths) => widths[slot]);
  const resize = (width: number) =>
    useWidths.setState({ [slot]: Math.min(MAX_WIDTH, Math.max(MIN_WIDTH, width)) });
  const ref = useRef<HTMLElement>(null);

  useLayoutEffect(() => {
    const panel = ref.current;
    const opener = document.activeElement as HTMLElement | null;
    if (takesFocus) panel?.focus({ preventScroll: true });
    return () => {
      if (panel?.contains(document.activeElement)) opener?.focus({ preventScroll: true });
    };
  }, [takesFocus]);

  return (
    <aside
      ref={ref}
      aria-label={label}
      tabIndex={-1}
      style={{ width }}
      onKeyDown={(event) => event.key === "Escape" && onClose()}
      // `nokey` keeps React Flow from reading Backspace here as "delete the selection".
      // On a phone there is no room beside it, so it covers its parent, which must be positioned.
      className="nokey relative flex max-w-[85vw] shrink-0 flex-col border-l bg-card outline-none max-sm:absolute max-sm:inset-0 max-sm:z-20 max-sm:w-full! max-sm:max-w-none max-sm:border-0"
    >
      <div className="flex h-12 shrink-0 items-center border-b pr-2 pl-4">
        <h2 className="flex min-w-0 flex-1 items-center gap-2 font-semibold">{heading}</h2>
        {actions}
        <IconButton label="Close" onClick={onClose}>
          <X />
        </IconButton>
      </div>
      <div className="flex-1 divide-y overflow-y-auto">{children}</div>
      <div
        role="separator"
        tabIndex={0}
        aria-label="Panel width"
        aria-orientation="vertical"
        aria-valuenow={width}
        aria-valuemin={MIN_WIDTH}
        aria-valuemax={MAX_WIDTH}
        onKeyDown={(event) => resize(width + (KEY_STEPS[event.key] ?? 0))}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={(event) => {
          if (ref.current && event.currentTarget.hasPointerCapture(event.pointerId))
            resize(ref.current.getBoundingClientRect().right - event.clientX);
        }}
        className="absolute inset-y-0 -left-0.5 z-10 w-1.5 cursor-col-resize touch-none select-none hover:bg-edge/40 max-sm:hidden"
      />
    </aside>
  );
}

interface SectionProps {
  title?: string;
  aside?: ReactNode;
  children: ReactNode;
}

export function Section({ title, aside, children }: SectionProps) {
  return (
    <section aria-label={title} className="grid grid-cols-1 gap-3 p-4">
      {title && (
        <div className="flex h-5 items-center justify-between">
          <h3 className="font-semibold">{title}</h3>
          {aside}
        </div>
      )}
      {children}
    </section>
  );
}
