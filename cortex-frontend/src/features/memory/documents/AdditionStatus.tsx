import { FileNotice } from "@/features/files/FileNotice";
import { count } from "@/shared/format/format";
import { Button } from "@/shared/ui/Button";
import { focusAround } from "@/shared/ui/focus";
import { ProgressBar } from "@/shared/ui/ProgressBar";
import { dismiss, isUnderWay, sendAgain, useAdditionsTo, type Addition } from "./additions";
import { Remarks } from "./Remarks";

export function AdditionProgress({ additions }: { additions: Addition[] }) {
  const [first, ...waiting] = additions.filter(isUnderWay);
  if (!first) return null;
  const { done = 0, total = null } = first.report ?? {};
  const details = [
    total ? `${done.toLocaleString()} of ${count(total, "passage")}` : "",
    waiting.length > 0 && `${count(waiting.length, "more file")} to go`,
  ];
  const label = `${first.state === "queued" ? "Waiting to read" : "Reading"} ${first.file.name}`;
  return (
    <div className="grid grid-cols-1 gap-1">
      <ProgressBar progress={{ label, done, total: done ? total : null }} format={null} />
      <p className="min-h-4.5 text-sm text-muted tabular-nums">
        {details.filter(Boolean).join(" · ")}
      </p>
    </div>
  );
}

/** The files that are being added to a pool, and what there is to say about those that were. */
export function AdditionStatus({ poolId }: { poolId: string }) {
  const additions = useAdditionsTo(poolId);
  const underWay = additions.filter(isUnderWay);
  return (
    <>
      {underWay.length > 0 && (
        <div className="grid grid-cols-[minmax(0,1fr)_auto] items-center gap-2 rounded-lg border bg-card py-2 pr-1 pl-3">
          <AdditionProgress additions={additions} />
          <Button
            variant="quiet"
            onClick={({ currentTarget }) => {
              focusAround(currentTarget);
              dismiss(...underWay);
            }}
          >
            Stop reading
          </Button>
        </div>
      )}
      {additions.map((addition) => (
        <Outcome key={addition.id} addition={addition} />
      ))}
    </>
  );
}

function Outcome({ addition }: { addition: Addition }) {
  const { state, file, report, reason, canRetry } = addition;
  if (isUnderWay(addition)) return null;
  return (
    <FileNotice
      tone={state === "refused" ? "error" : "info"}
      file={file}
      onDismiss={() => dismiss(addition)}
    >
      {state === "refused" ? (
        <>
          {reason}{" "}
          {canRetry && (
            <button type="button" className="text-link" onClick={() => sendAgain(addition)}>
              Try again
            </button>
          )}
        </>
      ) : (
        <div className="grid grid-cols-1 gap-2">
          <Remarks title={`Left out of “${file.name}”`} items={report?.left_out} />
          <Remarks
            title={`Removed, as “${file.name}” no longer has them`}
            items={report?.removed}
          />
        </div>
      )}
    </FileNotice>
  );
}
