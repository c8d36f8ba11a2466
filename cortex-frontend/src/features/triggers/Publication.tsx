import { useMutation, useQuery } from "@tanstack/react-query";
import { CircleCheck, CircleDashed, CircleFadingArrowUp } from "lucide-react";
import { useCanvas } from "@/features/drawing/store/canvasStore";
import { ApiError } from "@/shared/api/client";
import type { Published, Requirement } from "@/shared/api/types";
import { formatMoment } from "@/shared/format/format";
import { Button } from "@/shared/ui/Button";
import { Notice } from "@/shared/ui/Notice";
import { Refusal } from "@/shared/ui/Refusal";
import { publish, useManagesTriggers } from "./actions";
import { publicationsOf } from "./queries";
import { Requirements } from "./Requirements";

const STATES = {
  never: { title: "Not published yet", icon: <CircleDashed className="text-muted" /> },
  current: { title: "Published, and up to date", icon: <CircleCheck className="text-success" /> },
  changed: {
    title: "Changed since it was published",
    icon: <CircleFadingArrowUp className="text-running" />,
  },
};

interface PublicationProps {
  published: Published | null;
  runBy: string;
  /** What holds while nothing is published. */
  meanwhile?: string;
}

export function Publication({ published, runBy, meanwhile }: PublicationProps) {
  const publishing = useMutation({ mutationFn: publish });
  const manages = useManagesTriggers();
  const canvasId = useCanvas((canvas) => canvas.id);
  const requirements = useQuery(publicationsOf(canvasId)).data?.requirements;
  const unmet = requirements?.filter(({ state }) => state !== "passed") ?? [];
  const { error } = publishing;
  const isHeldUp = error instanceof ApiError && error.code === "evaluation_required";
  const { title, icon } = STATES[!published ? "never" : published.changed ? "changed" : "current"];

  return (
    <section aria-label="Publication" className="grid grid-cols-1 gap-2">
      <div className="flex flex-wrap items-center gap-x-6 gap-y-2 rounded-xl bg-wash px-4 py-3">
        <div role="status" className="flex flex-1 basis-56 gap-2.5">
          <span className="pt-0.5">{icon}</span>
          <div>
            <p className="font-semibold">{title}</p>
            <p className="text-muted">
              {published
                ? `${runBy} run revision ${published.revision}, which ${published.published_by} published on ${formatMoment(published.published_at)}.`
                : meanwhile}
            </p>
          </div>
        </div>
        {manages && (
          <Button
            variant={published?.changed !== false && unmet.length === 0 ? "primary" : "secondary"}
            busy={publishing.isPending}
            onClick={() => publishing.mutate()}
          >
            Publish
          </Button>
        )}
      </div>
      {isHeldUp && unmet.length > 0 && (
        <Notice tone="error">Nothing was published. {wayOn(unmet)}</Notice>
      )}
      {isHeldUp && requirements && unmet.length === 0 && (
        <Notice tone="success">The required cases have passed. You can publish now.</Notice>
      )}
      {error && !isHeldUp && <Refusal lead="Nothing was published." error={error} />}
      <Requirements />
    </section>
  );
}

function wayOn(unmet: Requirement[]): string {
  const has = (state: Requirement["state"]) => unmet.some((it) => it.state === state);
  if (has("failed"))
    return "Required cases have failed. See why, mend the canvas or the cases, and run them again.";
  return has("untried") ? "Run the required cases first." : "Wait for the required cases to end.";
}
