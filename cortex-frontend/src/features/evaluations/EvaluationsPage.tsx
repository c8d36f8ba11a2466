import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { ProviderPrompt } from "@/features/provider/ProviderPrompt";
import { ResultHeading, ResultPage, ResultSheet } from "@/features/runs/transcript/ResultPage";
import { isSharedWithMe, managesCanvas } from "@/features/workspaces/roles";
import type { Canvas, SetEntry } from "@/shared/api/types";
import { useAddress } from "@/shared/navigation/address";
import { canvasPath, evaluationsPath } from "@/shared/navigation/paths";
import { Button } from "@/shared/ui/Button";
import { Loaded } from "@/shared/ui/Loaded";
import { NameDialog } from "@/shared/ui/NameDialog";
import { Notice } from "@/shared/ui/Notice";
import { EmptyState } from "@/shared/ui/Placeholders";
import { Tab } from "@/shared/ui/Tab";
import { createSet } from "./cases/changes";
import { savedCanvas, setsOf } from "./cases/queries";
import { History } from "./sets/History";
import { SetCard } from "./sets/SetCard";

export default function EvaluationsPage({ canvasId }: { canvasId: string }) {
  return (
    <ResultPage title="Evaluations" noun="canvas" query={useQuery(savedCanvas(canvasId))}>
      {(canvas) => <Evaluations canvas={canvas} />}
    </ResultPage>
  );
}

function Evaluations({ canvas }: { canvas: Canvas }) {
  const { change } = useAddress();
  const sets = useQuery(setsOf(canvas.id));
  const [naming, setNaming] = useState(false);
  const hasSets = Boolean(sets.data?.length);
  const newSet = managesCanvas(canvas) && (
    <Button variant={hasSets ? "secondary" : "primary"} onClick={() => setNaming(true)}>
      <Plus className="size-3.5" /> New set
    </Button>
  );

  return (
    <ResultSheet>
      <ResultHeading
        back={{ href: canvasPath(canvas.id), name: canvas.name }}
        title="Evaluations"
        facts="Cases run as trials, and check what the canvas answers, recalls and learns."
      >
        {hasSets && newSet}
      </ResultHeading>
      {isSharedWithMe(canvas) ? (
        <Notice>
          Only the drawing is shared with you; its cases are its owner’s. To add your own, duplicate
          the canvas.
        </Notice>
      ) : (
        <Loaded what="The sets" query={sets}>
          {(loaded) =>
            hasSets ? (
              <Sets canvas={canvas} sets={loaded} />
            ) : (
              <div className="grid rounded-xl border border-dashed py-8">
                <EmptyState title="No cases yet" action={newSet}>
                  Write down inputs and what must come of them, and you can tell whether a change
                  makes this canvas better or worse.
                </EmptyState>
              </div>
            )
          }
        </Loaded>
      )}
      <History canvasId={canvas.id} />
      {naming && (
        <NameDialog
          title="New set"
          description="Cases that are run and scored together."
          label="Name"
          placeholder="Such as: Refunds"
          action="Create set"
          save={async (name) => change({ set: (await createSet(canvas.id, name)).id })}
          onClose={() => setNaming(false)}
        />
      )}
      <ProviderPrompt verb="run" />
    </ResultSheet>
  );
}

function Sets({ canvas, sets }: { canvas: Canvas; sets: SetEntry[] }) {
  const { params } = useAddress();
  const shown = sets.find(({ id }) => id === params.set) ?? sets[0];
  return (
    <div className="grid grid-cols-1 gap-4">
      {sets.length > 1 && (
        <nav aria-label="Sets" className="-mt-2 flex flex-wrap gap-x-5 border-b">
          {sets.map(({ id, name, size }) => (
            <Tab key={id} href={evaluationsPath(canvas.id, id)} current={id === shown?.id}>
              {name} <span className="text-sm font-normal text-muted tabular-nums">{size}</span>
            </Tab>
          ))}
        </nav>
      )}
      {shown && <SetCard key={shown.id} canvas={canvas} set={shown} />}
    </div>
  );
}
