import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap } from "@/shared/api/client";
import { TextField } from "@/shared/ui/Fields";
import { Form } from "@/shared/ui/Form";
import { Loaded } from "@/shared/ui/Loaded";
import { Notice } from "@/shared/ui/Notice";
import { draftFor, toChoice, type ProviderDraft, type SavedProvider } from "./draft";
import { KindPicker } from "./KindPicker";
import { LocalModel } from "./LocalModel";
import { ProviderFields } from "./ProviderFields";
import { allKinds, byName, DEFAULT, modelsOf, refreshProviders, useKind } from "./queries";
import { chooseDefault, providerStatus } from "./status";
import { Trials } from "./Trials";

const NAME = /^([\p{L}\p{N}_][\p{L}\p{N}_ .()+-]*)?$/u;

interface ProviderFormProps {
  /** Without one, the form adds a provider. */
  saved?: SavedProvider;
  orgId?: string | null;
  /** What follows saving, as in "Save and run". */
  next?: { verb: string; perform: () => void };
  onClose: () => void;
}

export function ProviderForm({ saved, orgId = null, next, onClose }: ProviderFormProps) {
  const kinds = useQuery(allKinds);
  const local = useQuery(providerStatus).data?.local;
  const [draft, setDraft] = useState(() =>
    draftFor(saved && !saved.needs_choice ? saved.kind : "", saved),
  );
  const [typedName, setTypedName] = useState(saved?.name);
  const [tested, setTested] = useState<string[]>();
  const kind = useKind(draft.kind);
  const isSameServer = draft.kind === saved?.kind && draft.baseUrl === (saved.base_url ?? "");
  const listed = useQuery({ ...modelsOf(saved?.name ?? DEFAULT, orgId), enabled: isSameServer });

  const name = typedName ?? kind?.title ?? "";
  const misnamed = !NAME.test(name.trim());
  const body = toChoice(draft, kind);
  const named = { ...body, name, org_id: orgId };

  const test = useMutation({
    mutationFn: () =>
      unwrap(
        saved?.is_default
          ? api.POST("/api/provider/test", { body })
          : api.POST("/api/providers/test", { body: named }),
      ),
    gcTime: 0, // It holds the key.
  });

  async function save() {
    if (!test.isSuccess) test.reset();
    if (saved?.is_default) await chooseDefault(body);
    else if (saved) await api.PUT("/api/providers/{name}", { params: byName(name, orgId), body });
    else await api.POST("/api/providers", { body: named });
    void refreshProviders();
  }

  function change(part: Partial<ProviderDraft>) {
    setDraft({ ...draft, ...part });
    if ("baseUrl" in part) setTested(undefined);
    test.reset();
  }

  const testing = {
    action: "Test",
    busy: test.isPending,
    perform: () => test.mutate(undefined, { onSuccess: ({ models }) => setTested(models) }),
  };
  const downloads =
    saved?.is_default && kind?.is_local && (local?.state === "absent" || local?.state === "failed");
  const verb = next?.verb ?? (downloads && "use");

  return (
    <Form
      action={`${downloads ? "Download" : "Save"}${verb ? ` and ${verb}` : ""}`}
      incomplete={!kind || misnamed}
      secondary={kind && !kind.is_local ? testing : undefined}
      submit={save}
      onSent={next?.perform}
      onClose={onClose}
    >
      <Loaded what="The kinds of provider" query={kinds}>
        {(all) => (
          <KindPicker
            kinds={all.filter(({ is_local }) => !(orgId && is_local))}
            value={draft.kind}
            onChange={(chosen) => change(draftFor(chosen, saved))}
          />
        )}
      </Loaded>
      {kind && !saved && (
        <TextField
          label="Name"
          required
          maxLength={100}
          autoComplete="off"
          hint="Canvases refer to it by this, so it can’t be changed later."
          error={
            misnamed
              ? "Begin with a letter or digit, and use no signs but . ( ) + - and _."
              : undefined
          }
          value={name}
          onChange={({ target }) => setTypedName(target.value)}
        />
      )}
      {kind?.is_local && local && <LocalModel local={local} />}
      {kind && !kind.is_local && (
        <ProviderFields
          key={kind.kind}
          kind={kind}
          draft={draft}
          saved={saved}
          models={tested ?? (isSameServer ? listed.data : undefined) ?? []}
          onChange={change}
        />
      )}
      {test.isPending && <Notice>Trying each feature that runs use. It can take a minute.</Notice>}
      {test.error && <Notice tone="error">{test.error.message}</Notice>}
      {test.data && <Trials check={test.data} />}
    </Form>
  );
}
