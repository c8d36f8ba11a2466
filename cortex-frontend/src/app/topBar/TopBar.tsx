import { CircleAlert, Settings } from "lucide-react";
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

export function TopBar() {
  return (
    <header className="nokey flex min-h-11 shrink-0 flex-wrap items-center gap-2 border-b bg-card px-3 py-1 whitespace-nowrap max-sm:gap-x-1">
      <Link href="/" aria-label="Cortex home" className="shrink-0 rounded-lg">
        <Logo />
      </Link>
      <WorkspaceSwitcher />
      <Navigation />
      <span className="flex-1 max-sm:hidden" />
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
