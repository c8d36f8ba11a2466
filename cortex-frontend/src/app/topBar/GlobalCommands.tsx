import { lazy, Suspense, useState } from "react";
import { useLocation } from "wouter";
import { createCanvas } from "@/features/drawing/saving/queries";
import { reopenTour } from "@/features/tour/tourStore";
import { useMayCreate } from "@/features/workspaces/queries";
import { useCommand } from "@/shared/commands/commands";
import { canvasPath } from "@/shared/navigation/paths";
import { toastFailure } from "@/shared/ui/toasts";

const CommandPalette = lazy(() => import("./CommandPalette"));
const ShortcutSheet = lazy(() => import("./ShortcutSheet"));

/** The commands that every page has, and their dialogs. */
export function GlobalCommands() {
  const [, navigate] = useLocation();
  const [open, setOpen] = useState<"palette" | "shortcuts">();
  const close = () => setOpen(undefined);
  const visit = (id: string) => navigate(canvasPath(id));

  useCommand("palette", () => setOpen("palette"));
  useCommand("shortcuts", () => setOpen("shortcuts"));
  useCommand("tour", () => reopenTour().then(visit, toastFailure("The tour didn’t start")));
  useCommand(
    "newCanvas",
    () => createCanvas().then(({ id }) => visit(id), toastFailure("No canvas was made")),
    useMayCreate(),
  );

  return (
    <Suspense>
      {open === "palette" && <CommandPalette onClose={close} />}
      {open === "shortcuts" && <ShortcutSheet onClose={close} />}
    </Suspense>
  );
}
