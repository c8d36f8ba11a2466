import { clsx } from "clsx";
import { CircleAlert, CircleCheck, Info } from "lucide-react";
import type { ReactNode } from "react";

const TONES = {
  info: { box: "bg-wash", icon: <Info className="text-muted" /> },
  success: { box: "bg-success/10", icon: <CircleCheck className="text-success" /> },
  error: { box: "bg-error/10", icon: <CircleAlert className="text-error" /> },
};

interface NoticeProps {
  tone?: keyof typeof TONES;
  actions?: ReactNode;
  className?: string;
  children: ReactNode;
}

/** For a long notice: on a phone its action goes below the text. */
export const STACKED_ON_PHONES = "max-sm:flex-col max-sm:items-start max-sm:[&>button]:ml-6";

export function Notice({ tone = "info", actions, className, children }: NoticeProps) {
  return (
    <div
      role={tone === "error" ? "alert" : "status"}
      className={clsx("flex items-center gap-2 rounded-lg px-3 py-2", TONES[tone].box, className)}
    >
      <div className="flex min-w-0 flex-1 gap-2">
        <span className="pt-0.5">{TONES[tone].icon}</span>
        <div className="min-w-0 flex-1">{children}</div>
      </div>
      {actions}
    </div>
  );
}
