import type { ReactNode } from "react";

interface CardProps {
  title: string;
  description?: ReactNode;
  /** Beside the title. */
  action?: ReactNode;
  children?: ReactNode;
}

/** One titled part of a page of settings. */
export function Card({ title, description, action, children }: CardProps) {
  return (
    <section
      aria-label={title}
      tabIndex={-1}
      className="grid grid-cols-1 gap-4 rounded-xl border bg-card p-5 shadow-card outline-none"
    >
      <div className="flex flex-wrap items-center gap-x-6 gap-y-3">
        <div className="min-w-0 flex-1 basis-56">
          <h2 className="text-lg font-semibold">{title}</h2>
          {description && <p className="text-muted">{description}</p>}
        </div>
        {action}
      </div>
      {children}
    </section>
  );
}
