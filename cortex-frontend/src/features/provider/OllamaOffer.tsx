import { useQuery } from "@tanstack/react-query";
import { Button } from "@/shared/ui/Button";
import { Notice, STACKED_ON_PHONES } from "@/shared/ui/Notice";
import { useAction } from "@/shared/ui/useAction";
import { localOllama } from "./queries";
import { chooseDefault } from "./status";

/** Makes an Ollama that runs beside Cortex the default provider, in one click. */
export function OllamaOffer({ next }: { next?: { verb: string; perform: () => void } }) {
  const { data: found, isFetching, refetch } = useQuery(localOllama);
  const model = found?.models[0];
  const choose = useAction({
    mutationFn: () => chooseDefault({ kind: "ollama", base_url: found?.base_url, model }),
  });
  if (!found?.base_url) return null;

  const action = model ? (
    <Button
      variant="primary"
      busy={choose.isPending}
      onClick={() => choose.mutate(undefined, { onSuccess: next?.perform })}
    >
      Use Ollama{next && ` and ${next.verb}`}
    </Button>
  ) : (
    <Button busy={isFetching} onClick={() => refetch()}>
      Look again
    </Button>
  );
  return (
    <>
      <Notice tone={model ? "success" : "info"} className={STACKED_ON_PHONES} actions={action}>
        <p className="font-semibold">Ollama is running beside Cortex</p>
        {model ? (
          <p>It serves {model}, and needs no key.</p>
        ) : (
          <p>
            It has no chat model yet. Fetch one with <code>ollama pull</code>.
          </p>
        )}
      </Notice>
      {choose.error && <Notice tone="error">{choose.error.message}</Notice>}
    </>
  );
}
