import { EyeOff, OctagonX, RotateCw, type LucideIcon } from "lucide-react";
import { retriesOf, type Fallible } from "@/features/drawing/graph/failureSettings";
import { count } from "@/shared/format/format";

/** On a card's lower edge: the settings that change how the run goes on from it. */
export function CardMarks({ spec }: { spec: Fallible }) {
  const retries = retriesOf(spec);
  const { on_error, hides_input } = spec.config ?? {};
  return (
    <div className="absolute -bottom-3 left-2.5 flex gap-1 empty:hidden far:hidden">
      {retries ? (
        <Mark
          icon={RotateCw}
          label={`Tried again up to ${count(retries, "time")}`}
          text={retries}
        />
      ) : null}
      {on_error === "stop" && <Mark icon={OctagonX} label="Its failure stops the run" />}
      {hides_input && <Mark icon={EyeOff} label="Hides the run’s input from what follows" />}
    </div>
  );
}

function Mark({ icon: Icon, label, text }: { icon: LucideIcon; label: string; text?: number }) {
  return (
    <span
      role="img"
      aria-label={label}
      title={label}
      className="flex h-4.5 items-center gap-0.5 rounded-full border border-edge/40 bg-card px-1 text-xs font-medium text-muted tabular-nums"
    >
      <Icon className="size-3" />
      {text}
    </span>
  );
}
