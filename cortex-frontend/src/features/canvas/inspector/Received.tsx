import { Link } from "wouter";
import { indentJson } from "@/shared/format/json";
import { runPath } from "@/shared/navigation/paths";
import { Loaded } from "@/shared/ui/Loaded";
import { Notice } from "@/shared/ui/Notice";
import { Fold } from "../settings/Fold";
import type { useNodePreview } from "./useNodePreview";

interface ReceivedProps {
  preview: ReturnType<typeof useNodePreview>;
  isAgent: boolean;
}

/** What a node is given, with its variables filled in. */
export function Received({ preview, isAgent }: ReceivedProps) {
  const lastRun = preview.data?.execution_id;
  return (
    <Fold
      title="What it receives"
      gist={lastRun ? "By the last run" : preview.data && "No run yet"}
    >
      <Loaded what="The preview" query={preview}>
        {({ received, problem }) => (
          <>
            {problem && <Notice>{problem}</Notice>}
            {received.map(({ label, text }, index) => (
              <div key={index} role="group" aria-label={label} className="grid grid-cols-1 gap-1">
                <p className="text-sm font-medium text-muted">{label}</p>
                <pre
                  tabIndex={0}
                  className="max-h-56 overflow-y-auto rounded-lg border bg-canvas px-2.5 py-1.5 text-sm whitespace-pre-wrap"
                >
                  {indentJson(text) ?? (text || <span className="text-muted">Nothing</span>)}
                </pre>
              </div>
            ))}
            <p className="text-sm text-muted">
              {lastRun ? (
                <>
                  Its settings as they are now, with the values of{" "}
                  <Link href={runPath(lastRun)} className="text-link">
                    the last run
                  </Link>
                  .
                </>
              ) : (
                "Run the canvas once to see the values of earlier nodes here."
              )}
              {isAgent && " An agent also gets what it recalls, the files and earlier turns."}
            </p>
          </>
        )}
      </Loaded>
    </Fold>
  );
}
