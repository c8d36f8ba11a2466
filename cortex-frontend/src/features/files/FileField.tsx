import type { ComponentProps, ReactNode } from "react";
import { DropZone } from "./DropZone";
import { FileList } from "./FileList";
import { MOST_MEGABYTES, READABLE, upload, type Destination } from "./uploads";
import { UploadStatus } from "./UploadStatus";
import { useFileDrop } from "./useFileDrop";

type FileFieldProps = Pick<ComponentProps<typeof DropZone>, "label" | "accept" | "single"> & {
  hint?: ReactNode;
  destination: Destination;
  /** The attachments to list. */
  ids: string[];
  onRemove: (id: string) => void;
};

/** A place to drop or pick files, what became of each, and the list of those that were read. */
export function FileField({ hint, destination, ids, onRemove, ...zone }: FileFieldProps) {
  const take = (files: File[]) => upload(zone.single ? files.slice(0, 1) : files, destination);
  const { over, handlers } = useFileDrop(take);

  return (
    <div tabIndex={-1} className="grid grid-cols-1 gap-2 outline-none" {...handlers}>
      <DropZone
        {...zone}
        hint={hint ?? `${READABLE}, zip or images, up to ${MOST_MEGABYTES} MB each`}
        over={over}
        onFiles={take}
      />
      <UploadStatus destinationKey={destination.key} />
      <FileList ids={ids} onRemove={onRemove} />
    </div>
  );
}
