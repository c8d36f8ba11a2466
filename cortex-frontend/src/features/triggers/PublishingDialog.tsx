import { useQuery } from "@tanstack/react-query";
import { CircleDot, Undo2 } from "lucide-react";
import { useState } from "react";
import { useCanvas } from "@/features/drawing/store/canvasStore";
import { formatMoment } from "@/shared/format/format";
import { Button } from "@/shared/ui/Button";
import { Dialog } from "@/shared/ui/Dialog";
import { FormDialog } from "@/shared/ui/Form";
import { Loaded } from "@/shared/ui/Loaded";
import { Notice } from "@/shared/ui/Notice";
import { StatusLabel } from "@/shared/ui/StatusLabel";
import { rollBack, useManagesTriggers } from "./actions";
import { Part } from "./Part";
import { Publication } from "./Publication";
import { publicationsOf, triggersOf } from "./queries";

export default function PublishingDialog({ onClose }: { onClose: () => void }) {
  const id = useCanvas((canvas) => canvas.id);
  const inOrg = useCanvas((canvas) => canvas.orgId !== null);
  const triggers = useQuery({ ...triggersOf(id), staleTime: 0 });
  const manages = useManagesTriggers();

  return (
    <Dialog
      title="Publishing"
      description="Triggers, the public chat and OpenAI clients run the published revision, so you can edit freely."
      onClose={onClose}
    >
      {!inOrg && !manages ? (
        <Notice>Only the drawing is shared with you. Its owner publishes it.</Notice>
      ) : (
        <Loaded what="The publication" query={triggers}>
          {({ published }) => (
            <div className="grid grid-cols-1 gap-6">
              <Publication
                published={published}
                runBy="They"
                meanwhile="Until it is, OpenAI clients run the canvas as it is saved."
              />
              {!manages && <Notice>Only the org’s editors can publish this canvas.</Notice>}
              {published && <History canvasId={id} />}
            </div>
          )}
        </Loaded>
      )}
    </Dialog>
  );
}

function History({ canvasId }: { canvasId: string }) {
  const publications = useQuery(publicationsOf(canvasId));
  const manages = useManagesTriggers();
  const [wanted, setWanted] = useState<number>();
  return (
    <Part title="History" description="An earlier publication can be made live again.">
      <Loaded what="The history" query={publications}>
        {({ history }) => (
          <ul className="max-h-72 divide-y overflow-y-auto rounded-xl border">
            {history.map(({ revision, published_at, published_by, is_live }, index) => (
              <li
                key={published_at}
                aria-label={`Revision ${revision}`}
                className="flex min-h-12 flex-wrap items-center gap-x-4 px-4 py-2"
              >
                <span className="font-medium tabular-nums">Revision {revision}</span>
                <span className="flex-1 basis-48 text-muted">
                  {formatMoment(published_at)}, by {published_by}
                </span>
                {is_live ? (
                  <StatusLabel status={{ word: "Live", icon: CircleDot, tone: "success" }} />
                ) : (
                  manages &&
                  // A revision goes back to how it was last published, with those sub-pipelines.
                  history.findIndex((it) => it.revision === revision) === index && (
                    <Button onClick={() => setWanted(revision)}>
                      <Undo2 className="size-3.5" /> Roll back
                    </Button>
                  )
                )}
              </li>
            ))}
          </ul>
        )}
      </Loaded>
      {wanted !== undefined && (
        <FormDialog
          title={`Roll back to revision ${wanted}?`}
          description="It goes live at once, and no cases are asked for. The canvas stays as it is drawn."
          action={`Make revision ${wanted} live`}
          submit={() => rollBack(wanted)}
          onClose={() => setWanted(undefined)}
        />
      )}
    </Part>
  );
}
