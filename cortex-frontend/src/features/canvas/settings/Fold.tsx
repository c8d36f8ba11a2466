import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { create } from "zustand";

// By title, so that a section stays open from one node to the next.
const useOpen = create<Record<string, boolean>>(() => ({}));

interface FoldProps {
  title: string;
  /** A few words on what is inside, for while it is closed. */
  gist?: string;
  children: ReactNode;
}

/** A section of the inspector that is closed until it is wanted. */
export function Fold({ title, gist, children }: FoldProps) {
  const open = useOpen((all) => all[title] ?? false);
  return (
    <details
      open={open}
      aria-label={title}
      onToggle={({ currentTarget }) => useOpen.setState({ [title]: currentTarget.open })}
      className="group/fold"
    >
      <summary className="flex h-12 items-center gap-2 px-4 -outline-offset-2 hover:bg-canvas">
        <span className="shrink-0 font-semibold">{title}</span>{" "}
        <span className="flex-1 truncate text-right text-sm text-muted">{!open && gist}</span>
        <ChevronRight className="size-3.5 text-muted group-open/fold:rotate-90" />
      </summary>
      {open && <div className="grid grid-cols-1 gap-3 px-4 pt-1 pb-4">{children}</div>}
    </details>
  );
}
