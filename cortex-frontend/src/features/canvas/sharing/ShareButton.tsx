import { UserPlus } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { useShallow } from "zustand/shallow";
import { useCanvas } from "@/features/drawing/store/canvasStore";
import { isSharedWithMe } from "@/features/workspaces/roles";
import { useCommand } from "@/shared/commands/commands";
import { Button } from "@/shared/ui/Button";
import { Tag } from "@/shared/ui/Tag";

const ShareDialog = lazy(() => import("./ShareDialog"));

export function ShareButton() {
  const canvas = useCanvas(
    useShallow(({ id, name, role, orgId }) => ({ id, name, role, org_id: orgId })),
  );
  const [open, setOpen] = useState(false);
  const guest = isSharedWithMe(canvas);
  useCommand("share", () => setOpen(true), !guest);

  if (guest) return <Tag title="Its pool and runs are your own">Shared with you</Tag>;
  return (
    <>
      <Button variant="quiet" title="Share" onClick={() => setOpen(true)}>
        <UserPlus /> <span className="max-sm:sr-only">Share</span>
      </Button>
      <Suspense>{open && <ShareDialog canvas={canvas} onClose={() => setOpen(false)} />}</Suspense>
    </>
  );
}
