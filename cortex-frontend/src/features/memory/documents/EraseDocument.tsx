import { api } from "@/shared/api/client";
import type { DocumentEntry } from "@/shared/api/types";
import { afterErasing } from "../facts/actions";
import { EraseDialog } from "../facts/EraseDialog";
import { ONE_DOCUMENT } from "./queries";

interface EraseDocumentProps {
  poolId: string;
  document: Pick<DocumentEntry, "name" | "subject">;
  onErased?: () => void;
  onClose: () => void;
}

export function EraseDocument({ poolId, document, onErased, onClose }: EraseDocumentProps) {
  const { name, subject } = document;

  async function erase() {
    await api.DELETE(ONE_DOCUMENT, {
      params: { path: { pool_id: poolId, name }, query: { subject } },
    });
    onErased?.();
    await afterErasing(`Erased ${name}`);
  }

  return (
    <EraseDialog
      title="Erase this document?"
      description="Every version goes for good, also from the recorded prompts of runs. To correct it and keep its history, add a file of the same name instead."
      action="Erase for good"
      submit={erase}
      onClose={onClose}
    >
      <p className="border-l-2 pl-3">
        <bdi className="font-medium">{name}</bdi>
        {subject && <span className="text-muted"> · about {subject}</span>}
      </p>
    </EraseDialog>
  );
}
