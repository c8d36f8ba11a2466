import { FileUp } from "lucide-react";

/** Covers the positioned element around it while files are held over that. */
export function DropHint({ subject }: { subject?: string }) {
  return (
    <div className="pointer-events-none absolute inset-2 z-20 grid place-content-center justify-items-center gap-1 rounded-xl border-2 border-dashed border-memory bg-card/95 p-6 text-center">
      <FileUp className="mb-1 size-6 text-memory" />
      <p className="text-lg font-semibold">Drop to add as documents</p>
      <p className="text-muted">
        {subject ? `Only runs about ${subject} will recall them.` : "Every run can recall them."}
      </p>
    </div>
  );
}
