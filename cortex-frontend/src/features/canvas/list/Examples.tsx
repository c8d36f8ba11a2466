import { useMutation, useQuery } from "@tanstack/react-query";
import { clsx } from "clsx";
import { ArrowRight, LoaderCircle } from "lucide-react";
import { useLocation } from "wouter";
import { toFlow } from "@/features/drawing/graph/drawing";
import { createFromExample } from "@/features/drawing/saving/queries";
import { refreshMemory } from "@/features/memory/pools/queries";
import { announceSchedule } from "@/features/triggers/announceSchedule";
import { api, unwrap } from "@/shared/api/client";
import { canvasPath } from "@/shared/navigation/paths";
import { Button } from "@/shared/ui/Button";
import { Notice } from "@/shared/ui/Notice";
import { Loading } from "@/shared/ui/Placeholders";
import { toastFailure } from "@/shared/ui/toasts";
import { Sketch } from "./Sketch";

async function fetchExamples() {
  const { items } = await unwrap(api.GET("/api/examples"));
  return Promise.all(items.map(async (it) => ({ ...it, flow: await toFlow(it.graph) })));
}

/** The examples as cards. Choosing one makes a canvas of it, with its memories and files. */
export default function Examples({ compact }: { compact?: boolean }) {
  const [, navigate] = useLocation();
  const examples = useQuery({
    queryKey: ["examples"],
    queryFn: fetchExamples,
    staleTime: Infinity,
  });
  const open = useMutation({
    mutationFn: (id: string) => createFromExample(id),
    onSuccess(made) {
      void refreshMemory();
      void announceSchedule(made.id);
    },
    onError: toastFailure("The example didn’t open"),
  });
  const choose = (id: string) =>
    open.isPending || open.mutate(id, { onSuccess: (made) => navigate(canvasPath(made.id)) });

  if (examples.error) {
    return (
      <Notice tone="error" actions={<Button onClick={() => examples.refetch()}>Retry</Button>}>
        The examples didn’t load. {examples.error.message}
      </Notice>
    );
  }
  if (!examples.data) return <Loading />;

  return (
    <ul
      aria-label="Examples"
      className={clsx("grid gap-3", compact ? "grid-cols-5" : "sm:grid-cols-2 lg:grid-cols-3")}
    >
      {examples.data.map(({ id, name, description, flow }) => (
        <li key={id} className="flex">
          <button
            title={compact ? description : undefined}
            onClick={() => choose(id)}
            className="group flex min-w-0 flex-1 flex-col overflow-hidden rounded-xl border bg-card text-left shadow-card transition-colors hover:border-edge"
          >
            {!compact && <Sketch flow={flow} className="h-28 border-b bg-canvas p-3" />}
            <span className="flex w-full items-center justify-between px-4 pt-3 font-semibold">
              <span className="truncate">{name}</span>
              {open.isPending && open.variables === id ? (
                <LoaderCircle className="animate-spin" />
              ) : (
                <ArrowRight className="text-muted group-hover:text-text" />
              )}
            </span>{" "}
            <span
              className={clsx("mx-4 mt-0.5 mb-3 text-sm text-muted", compact && "line-clamp-2")}
            >
              {description}
            </span>
          </button>
        </li>
      ))}
    </ul>
  );
}
