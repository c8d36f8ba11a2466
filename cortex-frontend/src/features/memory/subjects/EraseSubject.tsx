import { useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { useState } from "react";
import { useDebounce } from "use-debounce";
import { api, unwrap } from "@/shared/api/client";
import type { Pool, SubjectSummary } from "@/shared/api/types";
import { count } from "@/shared/format/format";
import { useAddress } from "@/shared/navigation/address";
import { Button } from "@/shared/ui/Button";
import { FormDialog } from "@/shared/ui/Form";
import { Notice } from "@/shared/ui/Notice";
import { saveFile } from "@/shared/ui/saveFile";
import { Switch } from "@/shared/ui/Switch";
import { toastFailure } from "@/shared/ui/toasts";
import { useAction } from "@/shared/ui/useAction";
import { afterErasing } from "../facts/actions";
import { FacetField } from "../facts/MemoryFields";
import { poolKey } from "../pools/queries";

export function EraseSubject({ pool, onClose }: { pool: Pool; onClose: () => void }) {
  const { params, change } = useAddress();
  const [typed, setTyped] = useState(params.subject ?? "");
  const [everywhere, setEverywhere] = useState(false);
  const [subject] = useDebounce(typed.trim(), 250);
  const asked = { params: { query: { subject, pool_id: everywhere ? undefined : pool.id } } };
  const summary = useQuery({
    queryKey: poolKey(pool.id, "subject", subject, everywhere),
    queryFn: () => unwrap(api.GET("/api/subjects/summary", asked)),
    enabled: subject !== "",
  });
  const found = subject === typed.trim() ? summary.data : undefined;
  const saving = useAction({
    async mutationFn() {
      const copy = await unwrap(api.GET("/api/subjects/export", { ...asked, parseAs: "blob" }));
      saveFile(`${subject}.json`, copy ?? new Blob());
    },
    onError: toastFailure("The export failed"),
  });

  async function erase() {
    const { runs_deleted } = await unwrap(api.DELETE("/api/subjects", asked));
    change({ subject: null, memory: null }, { replace: true });
    await afterErasing(`Erased ${subject}`, `${count(runs_deleted, "run")} deleted too`);
  }

  const going = found ? whatGoes(found) : [];
  return (
    <FormDialog
      destructive
      title="Erase a subject?"
      description="All that is filed under the subject goes for good."
      action="Erase for good"
      incomplete={!found}
      submit={erase}
      onClose={onClose}
    >
      <FacetField field="subject" poolId={pool.id} value={typed} onChange={setTyped} />
      <Switch label="In every pool that I can edit" checked={everywhere} onChange={setEverywhere} />
      {summary.error && <Notice tone="error">{summary.error.message}</Notice>}
      {found && going.length === 0 && (
        <Notice>Nothing is filed under “{subject}”. Check the spelling.</Notice>
      )}
      {found && going.length > 0 && (
        <>
          <Listed title="This goes" items={going} />
          <Listed title="This stays" items={found.stays ?? []} />
          <Button busy={saving.isPending} onClick={() => saving.mutate()}>
            <Download className="size-3.5" /> Download a copy first
          </Button>
        </>
      )}
    </FormDialog>
  );
}

function whatGoes({ pools, runs, files, tables, canvases }: SubjectSummary): string[] {
  const held = pools.map(
    ({ name, facts, messages, documents }) =>
      `${documents ? `${count(documents, "document")}, ` : ""}${count(facts, "fact")} and ${count(messages, "message")} in ${name}`,
  );
  const others = [
    runs > 0 && count(runs, "run"),
    files > 0 && `Up to ${count(files, "file")}`,
    tables > 0 && `Their rows in ${count(tables, "batch table")}`,
    canvases > 0 &&
      `Their sample input and schedules on ${count(canvases, "canvas", "canvases")}, in every version`,
  ];
  return [...held, ...others.filter((line) => line !== false)];
}

function Listed({ title, items }: { title: string; items: string[] }) {
  return (
    <section className="text-sm">
      <h3 className="font-semibold">{title}</h3>
      <ul aria-label={title} className="list-disc pl-4 text-muted">
        {items.map((item, index) => (
          <li key={index}>{item}</li>
        ))}
      </ul>
    </section>
  );
}
