import { Button } from "@/shared/ui/Button";
import { bringIntoView } from "@/shared/ui/focus";
import { ProgressBar } from "@/shared/ui/ProgressBar";
import { FileNotice } from "./FileNotice";
import { dismissUploads, isUnderWay, sendAgain, useUploadsTo, type Upload } from "./uploads";

const giveUp = (upload: Upload) => dismissUploads(({ id }) => id === upload.id);

export function UploadProgress({ uploads }: { uploads: Upload[] }) {
  const left = uploads.filter(isUnderWay);
  const done = uploads.filter(({ state }) => state === "done").length;
  const total = done + left.length;
  if (!left[0]) return null;
  const progress =
    total === 1
      ? { label: `Reading ${left[0].file.name}`, done, total: null }
      : { label: `Reading files: ${done} of ${total}`, done, total };
  return <ProgressBar progress={progress} format={null} />;
}

export function UploadStatus({ destinationKey }: { destinationKey: string }) {
  const uploads = useUploadsTo(destinationKey);

  return (
    <>
      {uploads.some(isUnderWay) && (
        <div className="grid grid-cols-[minmax(0,1fr)_auto] items-center gap-2">
          <UploadProgress uploads={uploads} />
          <Button
            variant="quiet"
            onClick={() => dismissUploads((one) => uploads.includes(one) && isUnderWay(one))}
          >
            Stop reading
          </Button>
        </div>
      )}
      {uploads
        .filter(({ state }) => state === "refused")
        .map((refused) => (
          <div key={refused.id} ref={bringIntoView}>
            <Refusal upload={refused} />
          </div>
        ))}
    </>
  );
}

function Refusal({ upload }: { upload: Upload }) {
  return (
    <FileNotice tone="error" file={upload.file} onDismiss={() => giveUp(upload)}>
      {upload.reason}{" "}
      {upload.canRetry && (
        <button type="button" className="text-link" onClick={() => sendAgain(upload)}>
          Try again
        </button>
      )}
    </FileNotice>
  );
}
