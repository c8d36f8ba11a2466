import {
  CopyPlus,
  Download,
  Ellipsis,
  LogOut,
  Pencil,
  Trash2,
  UserPlus,
  Workflow,
} from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { usePool } from "@/features/memory/pools/queries";
import { isSharedWithMe, isViewer } from "@/features/workspaces/roles";
import type { CanvasEntry as Entry } from "@/shared/api/types";
import { countHoldings, formatMoment } from "@/shared/format/format";
import { canvasPath } from "@/shared/navigation/paths";
import { FormDialog } from "@/shared/ui/Form";
import { Menu, MenuItem } from "@/shared/ui/Menu";
import { NameDialog } from "@/shared/ui/NameDialog";
import { Tag } from "@/shared/ui/Tag";
import { toast, toastFailure } from "@/shared/ui/toasts";
import {
  deleteCanvas,
  duplicateCanvas,
  exportCanvas,
  leaveCanvas,
  renameSavedCanvas,
} from "../actions/canvasActions";
import ShareDialog from "../sharing/ShareDialog";

export function CanvasRow({ canvas }: { canvas: Entry }) {
  const { id, name, updated_at } = canvas;
  const [task, setTask] = useState<"rename" | "share" | "leave" | "delete">();
  const close = () => setTask(undefined);
  const pool = usePool(id);
  const held = pool && pool.memories + pool.documents > 0 ? countHoldings(pool) : "";
  const guest = isSharedWithMe(canvas);
  const viewer = isViewer(canvas);

  async function copy() {
    await duplicateCanvas(id);
    if (viewer) toast({ tone: "info", title: "The copy is in your Personal workspace" });
  }

  return (
    <li className="flex items-center gap-2 pr-2 first:rounded-t-xl last:rounded-b-xl hover:bg-wash/60">
      <Link
        href={canvasPath(id)}
        className="flex h-12 min-w-0 flex-1 items-center gap-3 rounded-xl pl-4 -outline-offset-2"
      >
        <Workflow className="text-muted" />
        <span className="flex min-w-0 flex-1 items-center gap-2">
          <span className="truncate font-medium">{name}</span> {guest && <Tag>Shared with you</Tag>}{" "}
          {viewer && <Tag>View only</Tag>}
        </span>{" "}
        <span className="text-sm text-memory tabular-nums max-sm:hidden">{held}</span>{" "}
        <span className="w-48 text-right text-sm text-muted tabular-nums max-sm:hidden">
          Edited {formatMoment(updated_at)}
        </span>
      </Link>
      <Menu label={`Actions for ${name}`} align="end" width={200} trigger={<Ellipsis />}>
        {!viewer && (
          <MenuItem onClick={() => setTask("rename")}>
            <Pencil className="text-muted" /> Rename
          </MenuItem>
        )}
        {!guest && (
          <MenuItem onClick={() => setTask("share")}>
            <UserPlus className="text-muted" /> Share
          </MenuItem>
        )}
        <MenuItem onClick={() => copy().catch(toastFailure("No copy was made"))}>
          <CopyPlus className="text-muted" /> {viewer ? "Make a personal copy" : "Duplicate"}
        </MenuItem>
        <MenuItem onClick={() => exportCanvas(id).catch(toastFailure("The export failed"))}>
          <Download className="text-muted" /> Export
        </MenuItem>
        {(guest || !viewer) && (
          <>
            <hr className="-mx-1 my-1" />
            <MenuItem className="text-error" onClick={() => setTask(guest ? "leave" : "delete")}>
              {guest ? <LogOut /> : <Trash2 />} {guest ? "Leave" : "Delete"}
            </MenuItem>
          </>
        )}
      </Menu>
      {task === "rename" && (
        <NameDialog
          selected
          title="Rename canvas"
          description="Its own pool takes the new name too."
          action="Rename"
          label="Name"
          name={name}
          save={(typed) => renameSavedCanvas(id, typed)}
          onClose={close}
        />
      )}
      {task === "share" && <ShareDialog canvas={canvas} onClose={close} />}
      {task === "leave" && (
        <FormDialog
          destructive
          title={`Leave “${name}”?`}
          description="It stays with its owner. To open it again, you will need an invitation or a link."
          action="Leave canvas"
          submit={() => leaveCanvas(id)}
          onClose={close}
        />
      )}
      {task === "delete" && (
        <FormDialog
          destructive
          title={`Delete “${name}”?`}
          description="Everyone who has access loses it, and this can’t be undone. These go with it:"
          action="Delete for good"
          submit={() => deleteCanvas(id)}
          onClose={close}
        >
          <ul className="-mt-3 list-disc pl-5">
            <li>Its own pool{held && `, with ${held}`}</li>
            <li>Its agents’ private memories</li>
            <li>Its runs, transcripts and waiting approvals</li>
            <li>Its version history, and files that nothing else uses</li>
          </ul>
          <p className="text-muted">
            Named pools stay. People you shared it with keep their own memories and runs, on a copy.
            A canvas that runs this one as a sub-pipeline will need another.
          </p>
        </FormDialog>
      )}
    </li>
  );
}
