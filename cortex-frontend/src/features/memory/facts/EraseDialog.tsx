import type { ComponentProps } from "react";
import type { Memory } from "@/shared/api/types";
import { countMemories } from "@/shared/format/format";
import { FormDialog } from "@/shared/ui/Form";
import { Notice } from "@/shared/ui/Notice";
import { erase } from "./actions";

/** Asks before anything is erased, and says what an erase can't reach. */
export function EraseDialog({ children, ...dialog }: ComponentProps<typeof FormDialog>) {
  return (
    <FormDialog destructive {...dialog}>
      {children}
      <Notice>
        <b className="font-semibold">What remains:</b> the inputs and replies of other runs, which
        may quote what you erase, and any backups or exports made earlier.
      </Notice>
    </FormDialog>
  );
}

interface EraseMemoriesProps {
  memories: Memory[];
  onErased: () => void;
  onClose: () => void;
}

export function EraseMemories({ memories, onErased, onClose }: EraseMemoriesProps) {
  const only = memories.length === 1 ? memories[0] : undefined;
  return (
    <EraseDialog
      title={only ? "Erase this memory?" : `Erase ${countMemories(memories.length)}?`}
      description="The text goes for good, with its history and conflicts. Its quotes are erased too, from every message that stated it. To keep agents from recalling it and still be able to bring it back, retire it instead."
      action="Erase for good"
      submit={() => erase(memories).then(onErased)}
      onClose={onClose}
    >
      {only && (
        <blockquote className="line-clamp-4 border-l-2 pl-3 font-medium">{only.text}</blockquote>
      )}
    </EraseDialog>
  );
}
