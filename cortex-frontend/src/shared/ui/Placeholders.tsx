import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./Button";

export function Loading() {
  return (
    <div role="status" aria-label="Loading" className="grid flex-1 place-items-center p-6">
      <LoaderCircle className="size-5 animate-spin text-muted" />
    </div>
  );
}

interface EmptyStateProps {
  title: string;
  action?: ReactNode;
  children: ReactNode;
}

export function EmptyState({ title, action, children }: EmptyStateProps) {
  return (
    <div className="m-auto grid max-w-96 justify-items-center gap-1 p-6 text-center">
      <h2 className="text-lg font-semibold">{title}</h2>
      <p className="text-balance text-muted">{children}</p>
      {action && <div className="mt-3 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}

export function Failure({
  title,
  error,
  retry,
}: {
  title: string;
  error: Error;
  retry: () => void;
}) {
  return (
    <EmptyState title={title} action={<Button onClick={() => retry()}>Retry</Button>}>
      <span role="alert">{error.message}</span>
    </EmptyState>
  );
}
