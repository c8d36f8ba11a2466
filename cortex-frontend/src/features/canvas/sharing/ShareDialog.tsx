import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { byCanvas } from "@/features/drawing/saving/queries";
import { InvitationList, IssuedLink, type Permission } from "@/features/workspaces/InvitationList";
import { useOrg } from "@/features/workspaces/queries";
import { allPages, api, unwrap } from "@/shared/api/client";
import type { CanvasEntry } from "@/shared/api/types";
import { count } from "@/shared/format/format";
import { canvasPath, orgPath } from "@/shared/navigation/paths";
import { Button, buttonStyle } from "@/shared/ui/Button";
import { Copyable } from "@/shared/ui/Copyable";
import { Dialog } from "@/shared/ui/Dialog";
import { Select, TextField } from "@/shared/ui/Fields";
import { InlineForm } from "@/shared/ui/InlineForm";
import { Loaded } from "@/shared/ui/Loaded";
import { Segmented } from "@/shared/ui/Segmented";
import { MoveDialog } from "./MoveDialog";

const SHARES = "/api/canvases/{canvas_id}/shares";
const WAYS = ["email", "link"] as const;
// An invitation may be accepted while the dialog is open.
const POLL_MS = 5_000;
const LIFETIMES_IN_DAYS = [1, 7, 30];

interface ShareDialogProps {
  canvas: Pick<CanvasEntry, "id" | "name" | "org_id">;
  onClose: () => void;
}

export default function ShareDialog({ canvas, onClose }: ShareDialogProps) {
  const [moving, setMoving] = useState(false);
  const org = useOrg(canvas.org_id);
  const title = `Share “${canvas.name}”`;

  if (moving) return <MoveDialog canvas={canvas} onClose={onClose} />;
  if (canvas.org_id) {
    const description = `Every member of ${org?.name ?? "its org"} can open this canvas, with its memories and runs. Nobody else can.`;
    return (
      <Dialog narrow title={title} description={description} onClose={onClose}>
        <Copyable label="Link for members" text={location.origin + canvasPath(canvas.id)} />
        <Link href={orgPath(canvas.org_id)} className={`${buttonStyle("secondary")} mt-4`}>
          See the members
        </Link>
      </Dialog>
    );
  }
  return (
    <Dialog
      title={title}
      description="Only the drawing is shared. Each person has their own memories, runs and files on it."
      onClose={onClose}
    >
      <Shares canvasId={canvas.id} />
      <div className="-mx-6 mt-6 -mb-6 flex items-center gap-4 border-t bg-canvas px-6 py-4">
        <p className="flex-1 text-muted">To have memory in common too, work on it in an org.</p>
        <Button onClick={() => setMoving(true)}>Move to an org</Button>
      </div>
    </Dialog>
  );
}

function Shares({ canvasId }: { canvasId: string }) {
  const { params } = byCanvas(canvasId);
  const [way, setWay] = useState<(typeof WAYS)[number]>("email");
  const shares = useQuery({
    queryKey: ["shares", canvasId],
    staleTime: 0,
    refetchInterval: POLL_MS,
    queryFn: () =>
      allPages((cursor) => unwrap(api.GET(SHARES, { params: { ...params, query: { cursor } } }))),
  });
  const refresh = () => shares.refetch();

  function share(field: (name: string) => string) {
    const body = {
      email: field("email") || null,
      permission: field("permission") as Permission,
      expires_in_days: Number(field("days")) || null,
    };
    return unwrap(api.POST(SHARES, { params, body })).finally(refresh);
  }

  function permit(share_id: string, permission: Permission) {
    const request = { params: { path: { canvas_id: canvasId, share_id } }, body: { permission } };
    return api.PATCH(`${SHARES}/{share_id}`, request).finally(refresh);
  }

  function revoke(share_id: string) {
    const path = { canvas_id: canvasId, share_id };
    return api.DELETE(`${SHARES}/{share_id}`, { params: { path } }).finally(refresh);
  }

  return (
    <div className="grid grid-cols-1 gap-4">
      <div className="w-48">
        <Segmented label="Share by" options={WAYS} value={way} onChange={setWay} />
      </div>
      <InlineForm
        resets
        className="grid items-end gap-2 sm:grid-cols-[1fr_8rem_auto]"
        submit={share}
        outcome={(issued) =>
          shares.data?.some(({ id }) => id === issued.id) && <IssuedLink issued={issued} />
        }
      >
        {(busy) => (
          <>
            {way === "email" ? (
              <TextField label="Email" name="email" type="email" autoComplete="off" required />
            ) : (
              <Select label="People can join" name="days" defaultValue={7}>
                {LIFETIMES_IN_DAYS.map((days) => (
                  <option key={days} value={days}>
                    For {count(days, "day")}
                  </option>
                ))}
                <option value="">Until I revoke the link</option>
              </Select>
            )}
            <Select label="Permission" name="permission">
              <option value="view">Can view</option>
              <option value="edit">Can edit</option>
            </Select>
            <Button type="submit" variant="primary" busy={busy} className="h-8.5 min-w-24">
              {way === "email" ? "Invite" : "Create link"}
            </Button>
          </>
        )}
      </InlineForm>
      <div tabIndex={-1} className="grid grid-cols-1 gap-3 outline-none">
        <Loaded what="The shares" query={shares}>
          {(all) => (
            <>
              <p className="text-sm text-muted">
                {all.length > 0
                  ? "Revoking also ends the access of those who have joined."
                  : "Only you can open this canvas."}
              </p>
              <InvitationList label="Shares" invitations={all} revoke={revoke} permit={permit} />
            </>
          )}
        </Loaded>
      </div>
    </div>
  );
}
