import { Globe } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { useCommand } from "@/shared/commands/commands";
import { Button } from "@/shared/ui/Button";

const PublicChatDialog = lazy(() => import("./PublicChatDialog"));

export function PublicChatButton() {
  const [open, setOpen] = useState(false);
  useCommand("publicChat", () => setOpen(true));
  return (
    <>
      <Button variant="quiet" title="Public chat" onClick={() => setOpen(true)}>
        <Globe /> <span className="@max-sm:sr-only">Public chat</span>
      </Button>
      <Suspense>{open && <PublicChatDialog onClose={() => setOpen(false)} />}</Suspense>
    </>
  );
}
