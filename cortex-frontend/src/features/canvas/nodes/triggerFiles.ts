/** Files that are dropped on the open canvas's trigger. */
import { create } from "zustand";
import { configure } from "@/features/drawing/editing/edits";
import { findNode, useCanvas } from "@/features/drawing/store/canvasStore";
import { knownAttachment } from "@/features/files/attachments";
import type { Destination } from "@/features/files/uploads";
import { useRun } from "@/features/runs/live/runStore";
import type { Attachment } from "@/shared/api/types";

const MOST_FILES = 100;

interface SubjectCheck {
  /** The newest file, if it was added while a possibly outdated subject was set. */
  doubt?: { fileId: string; fileName: string };
  /** The canvas and latest run when the user last typed or confirmed the subject. */
  vouchedAt?: string;
}

export const useSubjectCheck = create<SubjectCheck>(() => ({}));

const now = () => `${useCanvas.getState().id}/${useRun.getState().launch?.id}`;

export const vouchForSubject = () =>
  useSubjectCheck.setState({ doubt: undefined, vouchedAt: now() });

export const triggerFiles = (canvasId: string, nodeId: string): Destination => ({
  key: `${canvasId}/${nodeId}`,
  onUploaded: (file) => attach(canvasId, nodeId, file),
});

function attach(canvasId: string, nodeId: string, file: Attachment) {
  const canvas = useCanvas.getState();
  const trigger = canvas.id === canvasId ? findNode(canvas, nodeId) : undefined;
  if (trigger?.kind !== "trigger") throw new Error("Its canvas was closed while it was read.");

  const { attachment_ids: ids = [], subject } = trigger.config ?? {};
  const others = ids.filter((id) => {
    const held = knownAttachment(id);
    return id !== file.id && !(held?.digest === file.digest && held.name === file.name);
  });
  if (others.length >= MOST_FILES) {
    throw new Error(`A run takes ${MOST_FILES} files. Zip them, or run once per file.`);
  }
  configure(trigger, { attachment_ids: [...others, file.id] });
  if (subject && useSubjectCheck.getState().vouchedAt !== now()) {
    useSubjectCheck.setState({ doubt: { fileId: file.id, fileName: file.name } });
  }
}
