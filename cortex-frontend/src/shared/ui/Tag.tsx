import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

export function Tag({
  icon: Icon,
  children,
  ...props
}: ComponentProps<"span"> & { icon?: LucideIcon }) {
  return (
    <span
      className="inline-flex shrink-0 items-center gap-1 rounded-full border px-1.5 text-xs font-normal whitespace-nowrap text-muted"
      {...props}
    >
      {Icon && <Icon className="size-3" />}
      {children}
    </span>
  );
}
