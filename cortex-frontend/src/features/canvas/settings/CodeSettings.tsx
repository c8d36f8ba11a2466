import { clsx } from "clsx";
import { Maximize2 } from "lucide-react";
import { lazy, Suspense, useId, useState, type ReactNode } from "react";
import { configure } from "@/features/drawing/editing/edits";
import { nameOf } from "@/features/drawing/graph/kinds";
import { useViewOnly } from "@/features/drawing/store/canvasStore";
import type { NodeOf } from "@/shared/api/types";
import { IconButton } from "@/shared/ui/Button";
import { Dialog } from "@/shared/ui/Dialog";
import { ErrorBoundary } from "@/shared/ui/ErrorBoundary";
import { Section } from "@/shared/ui/SidePanel";

const CodeEditor = lazy(() => import("./CodeEditor"));

interface CodeProps {
  spec: NodeOf<"code">;
  /** Where this very code failed, when it was last run or tried. */
  failedLine?: number;
}

/** `trying` is shown under the larger editor, which covers the inspector. */
export function CodeSettings({ trying, ...code }: CodeProps & { trying: ReactNode }) {
  const [enlarged, setEnlarged] = useState(false);
  const viewOnly = useViewOnly();
  const enlarge = !viewOnly && (
    <IconButton label="Open a larger editor" className="-mr-2" onClick={() => setEnlarged(true)}>
      <Maximize2 className="size-3.5" />
    </IconButton>
  );

  return (
    <Section title="Python" aside={enlarge}>
      <CodeField {...code} className="max-h-96 min-h-36" />
      {enlarged && (
        <Dialog
          wide
          title={nameOf(code.spec)}
          description="Python in a sandbox, with no files and no network. Changes save by themselves."
          onClose={() => setEnlarged(false)}
        >
          <div className="grid grid-cols-1 gap-3">
            <CodeField {...code} takesFocus className="max-h-[50vh] min-h-72" />
            {trying}
          </div>
        </Dialog>
      )}
    </Section>
  );
}

function CodeField(props: CodeProps & { takesFocus?: boolean; className: string }) {
  const { spec, ...editor } = props;
  const hintId = useId();
  const viewOnly = useViewOnly();
  const code = spec.config?.code ?? "";
  const plain = (
    <pre className={clsx("control overflow-hidden text-sm whitespace-pre-wrap", editor.className)}>
      {code}
    </pre>
  );
  const unloaded = <p className="text-error">The editor didn’t load. Reload the page.</p>;

  return (
    <div className="grid grid-cols-1 gap-1.5">
      <ErrorBoundary fallback={unloaded}>
        <Suspense fallback={plain}>
          <CodeEditor
            {...editor}
            value={code}
            readOnly={viewOnly}
            describedBy={hintId}
            onChange={(changed) => configure(spec, { code: changed })}
          />
        </Suspense>
      </ErrorBoundary>
      <p id={hintId} className="text-sm text-muted">
        Type <code>inputs[</code> for the input or an earlier node. The last expression is passed
        on.
      </p>
    </div>
  );
}
