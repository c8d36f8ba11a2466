import { useState, type DragEvent } from "react";
import { toast } from "@/shared/ui/toasts";

const carriesFiles = (event: DragEvent) => event.dataTransfer.types.includes("Files");

/** Handlers that make an element take dropped files, and whether some are held over it. */
export function useFileDrop(onFiles: (files: File[]) => void) {
  const [over, setOver] = useState(false);

  const handlers = {
    onDragOver(event: DragEvent) {
      if (!carriesFiles(event)) return;
      event.preventDefault();
      event.stopPropagation();
      setOver(true);
    },
    onDragLeave(event: DragEvent) {
      if (!event.currentTarget.contains(event.relatedTarget as Node | null)) setOver(false);
    },
    // Captured, since a target inside this one may keep the drop to itself.
    onDropCapture: () => setOver(false),
    onDrop(event: DragEvent) {
      if (!carriesFiles(event)) return;
      event.preventDefault();
      event.stopPropagation();
      onFiles(withoutFolders(event.dataTransfer));
    },
  };
  return { over, handlers };
}

/** A folder arrives as a file that can't be read, and would seem to be a network failure. */
function withoutFolders({ items }: DataTransfer): File[] {
  return [...items].flatMap((item) => {
    const entry = item.webkitGetAsEntry();
    if (!entry?.isDirectory) return item.getAsFile() ?? [];
    const detail = "Zip it, or drop the files that it holds.";
    toast({ tone: "error", title: `“${entry.name}” is a folder`, detail });
    return [];
  });
}
