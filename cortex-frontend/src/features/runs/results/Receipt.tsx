import { clsx } from "clsx";
import { ChevronRight, CircleHelp } from "lucide-react";
import { useState, type ReactNode } from "react";
import { withoutBlanks } from "@/features/tools/parameters";
import { ToolTitle } from "@/features/tools/ToolTitle";
import type { Action } from "@/shared/api/types";
import { Markdown } from "@/shared/ui/Markdown";
import { ReadableText } from "@/shared/ui/ReadableText";
import { StatusLabel } from "@/shared/ui/StatusLabel";
import type { ToolUse } from "../state/applyEvent";
import { NODE_STATUSES } from "../state/statuses";

const { running, done, failed, rejected } = NODE_STATUSES;
const STATUSES = {
  started: running,
  done,
  failed,
  rejected,
  unknown: { ...failed, word: "Unknown", icon: CircleHelp },
};

export const callOf = ({ id, tool, status, arguments: given, receipt }: Action): ToolUse => ({
  id,
  tool,
  status,
  arguments: given,
  receipt: receipt ?? undefined,
});

interface ReceiptProps {
  call: ToolUse;
  open?: boolean;
  /** Under the title, such as when and where it was made. */
  context?: ReactNode;
}

/** One call of a tool, which opens to what it was given and what it answered. */
export function Receipt({ call, open: openAtFirst = false, context }: ReceiptProps) {
  const [open, setOpen] = useState(openAtFirst);
  return (
    <li className="grid grid-cols-1 has-[>button:hover]:bg-canvas">
      <button
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="grid grid-cols-[auto_minmax(0,1fr)_auto] items-center gap-x-2 px-3 py-2 text-left -outline-offset-2"
      >
        <ChevronRight className={clsx("size-3.5 text-muted", open && "rotate-90")} />
        <span className="truncate font-medium">
          <ToolTitle name={call.tool} />
        </span>{" "}
        <StatusLabel status={STATUSES[call.status]} />{" "}
        <span className={clsx("col-span-2 col-start-2 text-muted", !open && "line-clamp-2")}>
          {call.receipt?.summary}
        </span>
      </button>
      {context && <p className="-mt-1 pr-3 pb-2 pl-8.5 text-sm text-muted">{context}</p>}
      {open && <Particulars call={call} />}
    </li>
  );
}

function Particulars({ call: { arguments: given, receipt } }: { call: ToolUse }) {
  const shown = withoutBlanks(given ?? {});
  const details = receipt?.details ?? "";
  const links = receipt?.links?.filter(
    ({ url }) => /^https?:\/\//i.test(url) && !details.includes(url),
  );
  return (
    <div className="grid grid-cols-1 gap-2 pr-3 pb-3 pl-8.5">
      <div role="group" aria-label="Arguments" className="rounded-lg bg-wash px-3 py-2">
        {Object.keys(shown).length > 0 ? (
          <ReadableText text={JSON.stringify(shown)} />
        ) : (
          <p className="text-muted">{given ? "No arguments." : "The tool was not called."}</p>
        )}
      </div>
      {details && <Markdown text={details} />}
      {links?.map(({ title, url }, index) => (
        <a
          key={index}
          href={url}
          target="_blank"
          rel="noopener noreferrer"
          className="text-link justify-self-start"
        >
          {title}
        </a>
      ))}
    </div>
  );
}

export function ReceiptList({ children }: { children: ReactNode }) {
  return (
    <ul aria-label="Tool calls" className="divide-y overflow-hidden rounded-xl border bg-card">
      {children}
    </ul>
  );
}

/** The calls that a node has made in the run on screen. */
export function Receipts({ calls }: { calls: ToolUse[] }) {
  if (calls.length === 0) return null;
  return (
    <ReceiptList>
      {calls.map((call) => (
        <Receipt key={call.id} call={call} open={calls.length === 1} />
      ))}
    </ReceiptList>
  );
}
