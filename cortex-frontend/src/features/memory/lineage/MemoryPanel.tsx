import { useMutation, useQuery } from "@tanstack/react-query";
import { Archive, ArchiveRestore, Check, Database, Pencil, Trash2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Link } from "wouter";
import { UnlessViewer } from "@/features/workspaces/UnlessViewer";
import { api, isMissing } from "@/shared/api/client";
import type { Memory } from "@/shared/api/types";
import { formatDate } from "@/shared/format/format";
import { useAddress } from "@/shared/navigation/address";
import { Button } from "@/shared/ui/Button";
import { hasDraft, useDraft } from "@/shared/ui/drafts";
import { Form } from "@/shared/ui/Form";
import { Notice } from "@/shared/ui/Notice";
import { EmptyState, Failure, Loading } from "@/shared/ui/Placeholders";
import { Section, SidePanel } from "@/shared/ui/SidePanel";
import { toastFailure } from "@/shared/ui/toasts";
import { confirmStillTrue, isActive, restore, retire } from "../facts/actions";
import { EraseMemories } from "../facts/EraseDialog";
import { changedIn, FIELD_LABELS, MemoryFields, type TypedMemory } from "../facts/MemoryFields";
import { SubjectLink } from "../facts/MemoryLink";
import { StatusBadge } from "../facts/MemoryList";
import { refreshMemory, usePool } from "../pools/queries";
import { pathInPool, privateTo } from "../pools/scopes";
import { LineageSections } from "./LineageSections";
import { oneMemory } from "./queries";
import { ReplayOffer } from "./ReplayOffer";

const byId = (id: string) => ({ path: { memory_id: id } });

interface MemoryPanelProps {
  /** Told when the memory has been retired, restored or erased. */
  onChanged?: (memory: Memory) => void;
}

/** The memory that the page's address names, if it names one, with its lineage. */
export function MemoryPanel({ onChanged }: MemoryPanelProps) {
  const { params, change } = useAddress();
  const id = params.memory;
  if (!id) return null;
  const close = () => change({ memory: null });

  return (
    <SidePanel
      key={id}
      label="Memory"
      takesFocus
      heading={
        <>
          <Database className="text-memory" /> Memory
        </>
      }
      onClose={close}
    >
      <Contents id={id} onChanged={onChanged} onErased={close} />
    </SidePanel>
  );
}

function Contents({ id, ...handlers }: MemoryPanelProps & { id: string; onErased: () => void }) {
  const { data: memory, error, refetch } = useQuery(oneMemory(id));

  if (isMissing(error)) {
    return (
      <EmptyState title="No such memory">It was erased, or it belongs to someone else.</EmptyState>
    );
  }
  if (memory) {
    return (
      <>
        <Summary memory={memory} {...handlers} />
        <ReplayOffer memory={memory} />
        <LineageSections memory={memory} />
      </>
    );
  }
  return error ? (
    <Failure title="This memory didn’t load" error={error} retry={refetch} />
  ) : (
    <Loading />
  );
}

function Summary({
  memory,
  onChanged,
  onErased,
}: MemoryPanelProps & { memory: Memory; onErased: () => void }) {
  const [editing, setEditing] = useState<boolean | undefined>(hasDraft(memory.id) || undefined);
  const [erasing, setErasing] = useState(false);
  const pool = usePool(memory.pool_id);
  const agent = privateTo(memory);
  const active = isActive(memory);
  const ToggleIcon = active ? Archive : ArchiveRestore;
  const toggle = useMutation({
    mutationFn: () => (active ? retire : restore)([memory]),
    onSuccess: () => onChanged?.(memory),
    onError: toastFailure("The memory wasn’t changed"),
  });
  const confirming = useMutation({
    mutationFn: () => confirmStillTrue([memory]),
    onError: toastFailure("The memory wasn’t confirmed"),
  });

  if (editing) return <Editor memory={memory} onClose={() => setEditing(false)} />;
  return (
    <Section>
      <p className="text-lg font-medium whitespace-pre-wrap">{memory.text}</p>
      <dl className="grid grid-cols-[5.25rem_1fr] items-baseline gap-y-1">
        <Detail term={FIELD_LABELS.status}>
          {active && !memory.disputed ? "Active" : <StatusBadge memory={memory} />}
        </Detail>
        <Detail term="Vouched by">{describeBasis(memory)}</Detail>
        <Detail term="Held">{describeValidity(memory)}</Detail>
        <Detail term={FIELD_LABELS.subject}>
          {memory.subject ? <SubjectLink of={memory} /> : "None: every run can recall it"}
        </Detail>
        <Detail term={FIELD_LABELS.category}>{memory.category}</Detail>
        <Detail term={FIELD_LABELS.created_at}>{formatDate(memory.created_at)}</Detail>
        <Detail term="Kept in">
          <Link href={pathInPool(memory, { memory: memory.id })} className="text-link">
            {pool?.name ?? "Its pool"}
          </Link>
          {agent && `, private to ${agent}`}
        </Detail>
      </dl>
      {memory.needs_review && (
        <Notice>
          <b className="font-semibold">Needs review.</b> An earlier version’s sentence rules wrote
          this from a run, and it may be false.
        </Notice>
      )}
      <UnlessViewer of={pool}>
        {active && (
          <Button
            title="Vouch for it as of today, so that it is neither stale nor unconfirmed"
            busy={confirming.isPending}
            onClick={() => confirming.mutate()}
          >
            {!confirming.isPending && <Check className="size-3.5" />} Still true
          </Button>
        )}
        <div className="flex gap-2">
          <Button autoFocus={editing === false} onClick={() => setEditing(true)}>
            <Pencil className="size-3.5" /> Edit
          </Button>
          <Button busy={toggle.isPending} onClick={() => toggle.mutate()}>
            {!toggle.isPending && <ToggleIcon className="size-3.5" />}
            {active ? "Retire" : "Restore"}
          </Button>
          <Button variant="danger" className="ml-auto" onClick={() => setErasing(true)}>
            <Trash2 className="size-3.5" /> Erase
          </Button>
        </div>
      </UnlessViewer>
      {erasing && (
        <EraseMemories
          memories={[memory]}
          onErased={() => {
            onChanged?.(memory);
            onErased();
          }}
          onClose={() => setErasing(false)}
        />
      )}
    </Section>
  );
}

function Detail({ term, children }: { term: string; children: ReactNode }) {
  return (
    <>
      <dt className="text-sm text-muted">{term}</dt>
      <dd>{children}</dd>
    </>
  );
}

function Editor({ memory, onClose }: { memory: Memory; onClose: () => void }) {
  const [draft, setDraft] = useDraft<Partial<TypedMemory>>(memory.id);
  const typed = { ...memory, subject: memory.subject ?? "", ...draft };

  async function save() {
    const body = changedIn(typed, memory);
    if (Object.keys(body).length === 0) return;
    await api.PATCH("/api/memory/{memory_id}", { params: byId(memory.id), body });
    await refreshMemory();
  }

  function close() {
    setDraft(undefined);
    onClose();
  }

  return (
    <Section>
      <Form
        drafted
        action="Save"
        incomplete={!typed.text.trim() || !typed.category.trim()}
        submit={save}
        onClose={close}
      >
        <MemoryFields
          poolId={memory.pool_id}
          value={typed}
          onChange={(change) => setDraft({ ...draft, ...change })}
        />
      </Form>
    </Section>
  );
}

/** Who vouches for a fact. */
function describeBasis({ basis, said_by, source }: Memory): string {
  if (basis === "agent") return "An agent’s claim, unverified";
  if (basis === "document")
    return source.kind === "file" ? `A document: ${source.name}` : "A document";
  const name = said_by ?? (source.kind === "person" && source.name);
  return name ? `A person: ${name}` : "A person";
}

/** When a fact held. An inactive fact with no end date was wrong, rather than outdated. */
function describeValidity({ status, valid_from, valid_to }: Memory): string {
  const from = formatDate(valid_from);
  if (status === "active") return `Since ${from}`;
  return valid_to ? `${from} to ${formatDate(valid_to)}` : `Stated from ${from}, then set aside`;
}
