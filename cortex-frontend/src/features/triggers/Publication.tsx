import { useMutation } from "@tanstack/react-query";
import { CircleCheck, CircleDashed, CircleFadingArrowUp } from "lucide-react";
import { ApiError } from "@/shared/api/client";
import type { Published } from "@/shared/api/types";
import { formatMoment } from "@/shared/format/format";
import { Button } from "@/shared/ui/Button";
import { Notice } from "@/shared/ui/Notice";
import { publish, useManagesTriggers } from "./actions";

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
  runBy: "Triggers" | "Visitors";
}

export function Publication({ published, runBy }: PublicationProps) {
  const publishing = useMutation({ mutationFn: publish });
  const manages = useManagesTriggers();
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
                : "Triggers run a published copy, so you can edit freely. Adding the first one publishes it."}
            </p>
          </div>
        </div>
        {manages && (
          <Button
            variant={published?.changed ? "primary" : "secondary"}
            busy={publishing.isPending}
            onClick={() => publishing.mutate()}
          >
            Publish
          </Button>
        )}
      </div>
      {publishing.error && <Refusal lead="Nothing was published." error={publishing.error} />}
    </section>
  );
}

export function Refusal({ lead, error }: { lead: string; error: Error }) {
  const problems = error instanceof ApiError ? error.problems : [];
  return (
    <Notice tone="error">
      {lead} {problems.length > 0 ? "Fix this on the canvas first:" : error.message}
      <ul className="list-disc pl-4 empty:hidden">
        {problems.map(({ message }, index) => (
          <li key={index}>{message}</li>
        ))}
      </ul>
    </Notice>
  );
}
