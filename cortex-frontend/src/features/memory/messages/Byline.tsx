import { Bot, MessageSquare } from "lucide-react";
import type { ReactNode } from "react";
import type { Message } from "@/shared/api/types";
import { formatSpokenAt } from "./spokenAt";

interface BylineProps {
  message: Pick<Message, "speaker" | "role" | "at" | "time_zone">;
  /** Continues the line. */
  children?: ReactNode;
}

/** Who said something, and when. */
export function Byline({ message: { speaker, role, at, time_zone }, children }: BylineProps) {
  const Icon = role === "user" ? MessageSquare : Bot;
  return (
    <p className="text-xs text-muted">
      <Icon className="mr-1 inline size-3 align-[-2px]" />
      <bdi className="font-medium text-text">{speaker}</bdi> ·{" "}
      <time dateTime={at} title={time_zone} className="inline-block">
        {formatSpokenAt(at, time_zone)}
      </time>
      {children}
    </p>
  );
}
