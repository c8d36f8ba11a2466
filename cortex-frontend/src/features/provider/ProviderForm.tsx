import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap } from "@/shared/api/client";
import type { ProviderStatus } from "@/shared/api/types";
import { count } from "@/shared/format/format";
import { Button } from "@/shared/ui/Button";
import { Notice } from "@/shared/ui/Notice";
import { sendForm, watchField } from "@/shared/ui/unsaved";
import { useAction } from "@/shared/ui/useAction";
import { draftFor, keepsKey, toChoice, type ProviderDraft } from "./draft";
import { KindPicker } from "./KindPicker";
import { LocalModel } from "./LocalModel";
import { ConnectionFields, ModelFields } from "./RemoteFields";
import { setProviderStatus } from "./status";

interface ProviderFormProps {
  status: ProviderStatus;
  /** What follows saving, as in "Save and run". */
  next?: { verb: string; perform: () => void };
}

export function ProviderForm({ status, next }: ProviderFormProps) {
  const [draft, setDraft] = useState(() =>
    draftFor(status.needs_choice ? "groq" : status.kind, status),
  );
  const [models, setModels] = useState<string[]>([]);
  const body = toChoice(draft);

  const test = useMutation({ mutationFn: () => unwrap(api.POST("/api/provider/test", { body })) });
  const save = useAction({
    mutationFn: (form: HTMLFormElement) =>
      sendForm(form, () => unwrap(api.PUT("/api/provider", { body }))),
    onSuccess: setProviderStatus,
  });

  function change(part: Partial<ProviderDraft>) {
    setDraft({ ...draft, ...part });
    if ("kind" in part || "baseUrl" in part) setModels([]);
    test.reset();
    save.reset();
  }

  function runTest(form: HTMLFormElement | null) {
    if (!form?.reportValidity()) return;
    save.reset();
    test.mutate(undefined, { onSuccess: (check) => setModels(check.models) });
  }

  function runSave(form: HTMLFormElement) {
    test.reset();
    save.mutate(form, {
      onSuccess() {
        setDraft((current) => ({ ...current, apiKey: "" }));
        next?.perform();
      },
    });
  }

  const local = draft.kind === "local";
  const downloads = local && (status.local.state === "absent" || status.local.state === "failed");
  const error = save.error ?? test.error;

  return (
    <form
      className="grid gap-4"
      onFocus={watchField}
      onSubmit={(event) => {
        event.preventDefault();
        runSave(event.currentTarget);
      }}
    >
      <KindPicker
        value={draft.kind}
        local={status.local}
        onChange={(kind) => change(draftFor(kind, status))}
      />
      {local ? (
        <LocalModel local={status.local} />
      ) : (
        <>
          <ConnectionFields draft={draft} keepsKey={keepsKey(draft, status)} onChange={change} />
          <ModelFields draft={draft} models={models} onChange={change} />
        </>
      )}
      {error && <Notice tone="error">{error.message}</Notice>}
      {test.data && (
        <Notice tone="success">
          Connected. {test.data.model} answered, and the provider lists{" "}
          {count(test.data.models.length, "model")}.
        </Notice>
      )}
      {save.isSuccess && <Notice tone="success">Saved. The next run will use it.</Notice>}
      <div className="flex justify-end gap-2 pt-1">
        {!local && (
          <Button
            busy={test.isPending}
            disabled={save.isPending}
            onClick={(event) => runTest(event.currentTarget.form)}
          >
            Test connection
          </Button>
        )}
        <Button type="submit" variant="primary" busy={save.isPending}>
          {downloads ? "Download" : "Save"}
          {next ? ` and ${next.verb}` : downloads && " and use"}
        </Button>
      </div>
    </form>
  );
}
