import { Table2 } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { withProvider } from "@/features/provider/withProvider";
import { useCommand } from "@/shared/commands/commands";
import { Button } from "@/shared/ui/Button";

const BatchDialog = lazy(() => import("./BatchDialog"));

export function BatchButton() {
  const [open, setOpen] = useState(false);
  const request = () => void withProvider(() => setOpen(true));
  useCommand("batch", request);
  return (
    <>
      <Button
        aria-label="Batch: run once per file or row"
        title="Run once per file or row"
        onClick={request}
        className="max-sm:px-2"
      >
        <Table2 /> <span className="max-sm:hidden">Batch</span>
      </Button>
      {open && (
        <Suspense>
          <BatchDialog onClose={() => setOpen(false)} />
        </Suspense>
      )}
    </>
  );
}
