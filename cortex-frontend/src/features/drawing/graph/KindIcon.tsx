import { clsx } from "clsx";
import type { NodeKind } from "@/shared/api/types";
import { KINDS } from "./kinds";

export function KindIcon({ kind }: { kind: NodeKind }) {
  const Icon = KINDS[kind].icon;
  return (
    <span
      className={clsx(
        "grid size-6 shrink-0 place-items-center rounded-md",
        kind === "memory" ? "bg-memory/12 text-memory" : "bg-text/6 text-text",
      )}
    >
      <Icon className="size-3.5" />
    </span>
  );
}
