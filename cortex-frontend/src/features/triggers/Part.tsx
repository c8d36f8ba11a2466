import type { ReactNode } from "react";

interface PartProps {
  title: string;
  description: string;
  action?: ReactNode;
  children: ReactNode;
}

/** One titled part of a dialog. */
export function Part({ title, description, action, children }: PartProps) {
  return (
    <section aria-label={title} tabIndex={-1} className="grid grid-cols-1 gap-2 outline-none">
      <div className="flex flex-wrap items-center gap-x-6 gap-y-2">
        <div className="flex-1 basis-56">
          <h3 className="font-semibold">{title}</h3>
          <p className="text-muted">{description}</p>
        </div>
        {action}
      </div>
      {children}
    </section>
  );
}
