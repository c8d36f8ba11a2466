import { lazy, Suspense, useEffect } from "react";
import { useAwaitingProvider } from "./withProvider";

const ProviderDialog = lazy(() => import("./ProviderDialog"));

const close = () => useAwaitingProvider.setState({ start: undefined });

/** Asks for a model while something waits for that choice. `verb` says what that is. */
export function ProviderPrompt({ verb }: { verb: "run" | "send" }) {
  const { start } = useAwaitingProvider();
  useEffect(() => close, []);
  if (!start) return null;
  return (
    <Suspense>
      <ProviderDialog
        verb={verb}
        onClose={close}
        onChosen={() => {
          close();
          start();
        }}
      />
    </Suspense>
  );
}
