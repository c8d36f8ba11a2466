/** Files on their way to the server. They go on when the field they were dropped on closes. */
import { create } from "zustand";
import { useShallow } from "zustand/shallow";
import { ApiError } from "@/shared/api/client";
import type { Attachment } from "@/shared/api/types";
import { messageOf } from "@/shared/format/format";
import { uploadFile } from "./attachments";

const AT_ONCE = 3;
export const MOST_MEGABYTES = 25;
export const READABLE = "PDF, Word, Excel, PowerPoint, HTML, mail (.eml), text, code";

export interface Destination {
  /** Fields with the same key show the same uploads. */
  key: string;
  /** May throw, to refuse the file. */
  onUploaded: (attachment: Attachment) => void;
}

export interface Upload {
  id: number;
  file: File;
  destination: Destination;
  state: "queued" | "sending" | "done" | "refused";
  /** Why it was refused, in a sentence that names the file. */
  reason?: string;
  canRetry?: boolean;
}

export const useUploads = create<{ uploads: Upload[] }>(() => ({ uploads: [] }));

export const useUploadsTo = (key: string) =>
  useUploads(useShallow(({ uploads }) => uploads.filter((one) => one.destination.key === key)));

export const isUnderWay = ({ state }: Upload) => state === "queued" || state === "sending";

export const useUploading = (key: string) => useUploadsTo(key).some(isUnderWay);

export const isUploadingTo = (canvasId: string) =>
  useUploads
    .getState()
    .uploads.some((one) => isUnderWay(one) && one.destination.key.startsWith(`${canvasId}/`));

let made = 0;

export function upload(files: File[], destination: Destination) {
  const added = files.map((file): Upload => ({ id: ++made, file, destination, state: "queued" }));
  useUploads.setState(({ uploads }) => ({ uploads: [...uploads, ...added] }));
  advance();
}

export function sendAgain({ id }: Upload) {
  change(id, { state: "queued" });
  advance();
}

export function dismissUploads(unwanted: (upload: Upload) => boolean) {
  useUploads.setState(({ uploads }) => ({ uploads: uploads.filter((one) => !unwanted(one)) }));
}

function change(id: number, fields: Partial<Upload>) {
  useUploads.setState(({ uploads }) => ({
    uploads: uploads.map((one) => (one.id === id ? { ...one, ...fields } : one)),
  }));
}

function advance() {
  const { uploads } = useUploads.getState();
  // Finished ones stay only to be counted in the progress of the rest.
  if (!uploads.some(isUnderWay)) return dismissUploads(({ state }) => state === "done");
  const free = AT_ONCE - uploads.filter(({ state }) => state === "sending").length;
  for (const next of uploads.filter(({ state }) => state === "queued").slice(0, free)) {
    change(next.id, { state: "sending" });
    void send(next).then(advance);
  }
}

/** Browsers report a refusal in mid-upload as a network failure, which would hide the cause. */
export function refuseIfTooLarge(file: File) {
  if (file.size > MOST_MEGABYTES * 2 ** 20) {
    throw new Error(`It is over ${MOST_MEGABYTES} MB. Split it into smaller files.`);
  }
}

/** Why a file was refused, in a sentence that names it. */
export function reasonFor(file: File, error: unknown) {
  const [name, message] = [`“${file.name}”`, messageOf(error)];
  return message.includes(name) ? message : `${name} wasn’t added. ${message}`;
}

async function send({ id, file, destination }: Upload) {
  try {
    refuseIfTooLarge(file);
    const attachment = await uploadFile(file);
    if (useUploads.getState().uploads.some((one) => one.id === id))
      destination.onUploaded(attachment);
    change(id, { state: "done" });
  } catch (error) {
    change(id, {
      state: "refused",
      reason: reasonFor(file, error),
      canRetry: error instanceof ApiError && error.transient,
    });
  }
}
