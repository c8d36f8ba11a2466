import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { ArgumentFields } from "@/features/tools/ArgumentFields";
import { JsonField } from "@/features/tools/JsonField";
import {
  changesBetween,
  isBlank,
  parametersOf,
  type Arguments,
  type Parameter,
} from "@/features/tools/parameters";
import { allTools } from "@/features/tools/queries";
import type { Approval } from "@/shared/api/types";
import { Button } from "@/shared/ui/Button";
import { useDraft } from "@/shared/ui/drafts";
import { Loading } from "@/shared/ui/Placeholders";

/** In a tool call that has a time zone, dates and times are edited on that zone's clock. */
const MOMENT = /^\d{4}-\d\d-\d\dT\d\d:\d\d/;

/** Reads a local time as UTC, which is enough for subtracting. NaN if it is not a time. */
const clockOf = (value: unknown) => Date.parse(`${MOMENT.exec(String(value))?.[0]}Z`);

const withMoments = (parameters: Parameter[], given: Arguments): Parameter[] =>
  parameters.map((parameter) =>
    given.time_zone && MOMENT.test(String(given[parameter.name]))
      ? { ...parameter, kind: "moment" }
      : parameter,
  );

/** Set one argument. Moving an event's start moves its end by as much. */
function withArgument(draft: Arguments, name: string, value: unknown): Arguments {
  const end = new Date(clockOf(draft.end) + clockOf(value) - clockOf(draft.start));
  const moves = name === "start" && draft.time_zone && !Number.isNaN(end.getTime());
  return { ...draft, [name]: value, ...(moves ? { end: end.toISOString().slice(0, 16) } : {}) };
}

interface ActionEditorProps {
  approval: Approval;
  busy: boolean;
  onRevise: (changes: Arguments) => void;
  onClose: () => void;
  /** Above the buttons. */
  children: ReactNode;
}

const focusFirst = (form: HTMLElement | null) =>
  form?.querySelector<HTMLElement>("textarea, input, select")?.focus();

export default function ActionEditor({
  approval,
  busy,
  onRevise,
  onClose,
  children,
}: ActionEditorProps) {
  const { data: tools, isPending } = useQuery(allTools);
  const [edit, setEdit] = useDraft<Arguments>(approval.id);
  if (isPending) return <Loading />;

  const draft = edit ?? approval.arguments;
  const setDraft = (next: Arguments) =>
    setEdit(Object.keys(changesBetween(approval.arguments, next)).length > 0 ? next : undefined);

  const parameters = parametersOf(
    tools?.find(({ name }) => name === approval.tool)?.parameters ?? {},
  );
  const changes = changesBetween(approval.arguments, draft);
  const isMain = ({ name }: Parameter) =>
    !isBlank(approval.arguments[name]) && !name.endsWith("_id");
  const rest = parameters?.filter((parameter) => !isMain(parameter)) ?? [];
  const fieldsFor = (some: Parameter[]) => (
    <ArgumentFields
      parameters={withMoments(some, approval.arguments)}
      value={draft}
      onChange={(name, value) => setDraft(withArgument(draft, name, value))}
    />
  );

  return (
    <form
      ref={focusFirst}
      aria-label="Edit the action"
      className="grid grid-cols-1 gap-3"
      onSubmit={(event) => {
        event.preventDefault();
        onRevise(changes);
      }}
    >
      {parameters ? (
        fieldsFor(parameters.filter(isMain))
      ) : (
        <JsonField
          whole
          label="Arguments"
          value={draft}
          onChange={(all) => setDraft(all as Arguments)}
        />
      )}
      {rest.length > 0 && (
        <details>
          <summary className="rounded text-muted">
            {rest.map(({ label }) => label).join(", ")}
          </summary>
          <div className="mt-3 grid grid-cols-1 gap-3">{fieldsFor(rest)}</div>
        </details>
      )}
      {children}
      <div className="flex flex-wrap items-center gap-2">
        <Button
          type="submit"
          variant="primary"
          busy={busy}
          disabled={Object.keys(changes).length === 0}
        >
          Review the change
        </Button>
        <Button
          variant="quiet"
          onClick={() => {
            setEdit(undefined);
            onClose();
          }}
        >
          Discard edit
        </Button>
        <p className="text-sm text-muted">You are asked again before anything is done.</p>
      </div>
    </form>
  );
}
