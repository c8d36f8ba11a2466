import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { api } from "@/shared/api/client";
import type { ListedProvider } from "@/shared/api/types";
import { Button } from "@/shared/ui/Button";
import { Card } from "@/shared/ui/Card";
import { Dialog } from "@/shared/ui/Dialog";
import { FormDialog } from "@/shared/ui/Form";
import { Loaded } from "@/shared/ui/Loaded";
import { ProviderForm } from "./ProviderForm";
import { allKinds, byName, providersOf, refreshProviders, useKind } from "./queries";

interface ProviderListProps {
  title: string;
  description: string;
  /** Null for the installation's. */
  orgId: string | null;
  manages: boolean;
}

/** The named providers of the installation, or of one org. */
export function ProviderList({ title, description, orgId, manages }: ProviderListProps) {
  const providers = useQuery(providersOf(orgId));
  const [adding, setAdding] = useState(false);
  useQuery(allKinds); // Ahead of the dialog, whose focus starts on them.
  const close = () => setAdding(false);

  return (
    <Card
      title={title}
      description={description}
      action={
        manages && (
          <Button onClick={() => setAdding(true)}>
            <Plus /> Add provider
          </Button>
        )
      }
    >
      <Loaded what="The providers" query={providers}>
        {(all) => {
          const own = all.filter(({ is_default, org_id }) => !is_default && org_id === orgId);
          if (own.length === 0) return <p className="border-t pt-4 text-muted">None yet.</p>;
          return (
            <ul className="-mb-3 divide-y border-t">
              {own.map((provider) => (
                <Provider key={provider.name} provider={provider} />
              ))}
            </ul>
          );
        }}
      </Loaded>
      {adding && (
        <Dialog
          title="Add a provider"
          description={`Every canvas ${orgId ? "of this org" : "on this installation"} can then use it, on the key given here.`}
          onClose={close}
        >
          <ProviderForm orgId={orgId} onClose={close} />
        </Dialog>
      )}
    </Card>
  );
}

function Provider({ provider }: { provider: ListedProvider }) {
  const { name, org_id, model, base_url, can_change } = provider;
  const kind = useKind(provider.kind);
  const [task, setTask] = useState<"edit" | "remove">();
  const close = () => setTask(undefined);
  const params = byName(name, org_id);

  return (
    <li aria-label={name} className="py-3">
      <ProviderRow title={name} facts={[kind?.title !== name && kind?.title, model, base_url]}>
        {can_change && (
          <>
            <Button onClick={() => setTask("edit")}>Edit</Button>
            <Button variant="danger" onClick={() => setTask("remove")}>
              Remove
            </Button>
          </>
        )}
      </ProviderRow>
      {task === "edit" && (
        <Dialog
          title={`Edit “${name}”`}
          description="A change holds from the next model call on."
          onClose={close}
        >
          <ProviderForm saved={provider} orgId={org_id} onClose={close} />
        </Dialog>
      )}
      {task === "remove" && (
        <FormDialog
          destructive
          title={`Remove “${name}”?`}
          description="Its key is deleted. Canvases that name it can’t run until they choose another."
          action="Remove provider"
          submit={async () => {
            await api.DELETE("/api/providers/{name}", { params });
            void refreshProviders();
          }}
          onClose={close}
        />
      )}
    </li>
  );
}

interface ProviderRowProps {
  title: string;
  facts: (string | false | null | undefined)[];
  /** The actions. */
  children: ReactNode;
}

export function ProviderRow({ title, facts, children }: ProviderRowProps) {
  return (
    <div className="flex flex-wrap items-center gap-2">
      <div className="min-w-0 flex-1 basis-56">
        <h3 className="font-semibold">{title}</h3>
        <p className="text-muted">{facts.filter(Boolean).join(" · ")}</p>
      </div>
      {children}
    </div>
  );
}
