import { CircleAlert, Settings } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { isStuck, useCanvas } from "@/features/drawing/store/canvasStore";
import { FailureBadge } from "@/features/triggers/FailureBadge";
import { canvasPath } from "@/shared/navigation/paths";
import { ButtonLink } from "@/shared/ui/Button";
import { Logo } from "@/shared/ui/Logo";
import { AccountMenu } from "./AccountMenu";
import { GlobalCommands } from "./GlobalCommands";
import { Navigation } from "./Navigation";
import { WorkspaceSwitcher } from "./WorkspaceSwitcher";

export function TopBar({ children }: { children?: ReactNode }) {
  return (
    <header className="nokey flex min-h-13 shrink-0 items-center gap-2 border-b bg-card px-3 py-2 whitespace-nowrap max-bar:flex-wrap max-sm:gap-x-1">
      <Link href="/" aria-label="Cortex home" className="shrink-0 rounded-lg">
        <Logo />
      </Link>
      <WorkspaceSwitcher />
      <Navigation />
      {children && <span className="h-5 border-l max-bar:hidden" />}
      <span className="flex-1 max-sm:hidden bar:hidden" />
      <div className="flex min-w-0 flex-1 items-center gap-2 max-bar:order-1 max-bar:basis-full max-bar:flex-wrap max-bar:empty:hidden">
        {children}
      </div>
      <UnsavedLink />
      <FailureBadge />
      <ButtonLink variant="icon" href="/settings" aria-label="Settings" title="Settings">
        <Settings />
      </ButtonLink>
      <AccountMenu />
      <GlobalCommands />
    </header>
  );
}

/** Changes that failed to save wait in this tab. Away from their canvas, this leads back to them. */
function UnsavedLink() {
  const [path] = useLocation();
  const href = useCanvas((canvas) => isStuck(canvas) && canvasPath(canvas.id));
  if (!href || href === path) return null;
  return (
    <ButtonLink variant="danger" href={href}>
      <CircleAlert /> Canvas not saved
    </ButtonLink>
  );
}
