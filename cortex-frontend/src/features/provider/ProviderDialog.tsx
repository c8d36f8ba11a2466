import { useSuspenseQuery } from "@tanstack/react-query";
import { Button } from "@/shared/ui/Button";
import { Dialog } from "@/shared/ui/Dialog";
import { LocalModel } from "./LocalModel";
import { OllamaOffer } from "./OllamaOffer";
import { ProviderForm } from "./ProviderForm";
import { providerStatus } from "./status";

interface ProviderDialogProps {
  verb: "run" | "send";
  onChosen: () => void;
  onClose: () => void;
}

export default function ProviderDialog({ verb, onChosen, onClose }: ProviderDialogProps) {
  const { data: status } = useSuspenseQuery(providerStatus);

  if (status.can_change) {
    const next = { verb, perform: onChosen };
    return (
      <Dialog
        title="Choose a model"
        description={`${verb === "run" ? "Agents need" : "The assistant needs"} a model to think with. You can change it later in Settings.`}
        onClose={onClose}
      >
        <div className="grid grid-cols-1 gap-4">
          <OllamaOffer next={next} />
          <ProviderForm saved={status} next={next} onClose={onClose} />
        </div>
      </Dialog>
    );
  }
  return (
    <Dialog
      title="No model has been chosen"
      description="Only an admin of this installation can connect a provider. Until then, you can run on the local model."
      onClose={onClose}
    >
      <LocalModel local={status.local} />
      <div className="mt-5 flex justify-end">
        <Button variant="primary" onClick={onChosen}>
          {verb === "run" ? "Run on" : "Send to"} the local model
        </Button>
      </div>
    </Dialog>
  );
}
