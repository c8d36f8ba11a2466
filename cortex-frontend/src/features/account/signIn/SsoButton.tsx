import { useMutation } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/shared/ui/Button";
import { Notice } from "@/shared/ui/Notice";
import { leaveForSso } from "./sso";

interface SsoButtonProps {
  /** Where to arrive afterwards, if not on this page. */
  destination?: string;
  linking?: boolean;
  className?: string;
  children: ReactNode;
}

export function SsoButton({ destination, linking = false, className, children }: SsoButtonProps) {
  const leaving = useMutation({
    mutationFn: () =>
      leaveForSso({ destination: destination ?? location.pathname + location.search, linking }),
  });
  return (
    <>
      <Button busy={leaving.isPending} className={className} onClick={() => leaving.mutate()}>
        {!leaving.isPending && <KeyRound />} {children}
      </Button>
      {leaving.error && <Notice tone="error">{leaving.error.message}</Notice>}
    </>
  );
}
