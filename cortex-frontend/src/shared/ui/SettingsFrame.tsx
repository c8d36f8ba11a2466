import type { ReactNode } from "react";
import { useLocation } from "wouter";
import {
  ACCOUNT_PATH,
  GOOGLE_PATH,
  INTEGRATIONS_PATH,
  PROFILE_PATH,
} from "@/shared/navigation/paths";
import { Tab } from "./Tab";

const OWN_TABS = [
  { href: "/settings", label: "Models" },
  { href: ACCOUNT_PATH, label: "Account" },
  { href: PROFILE_PATH, label: "Profile" },
  { href: GOOGLE_PATH, label: "Google" },
  { href: INTEGRATIONS_PATH, label: "Integrations" },
];

interface SettingsFrameProps {
  title?: string;
  tabs?: typeof OWN_TABS;
  action?: ReactNode;
  children: ReactNode;
}

export function SettingsFrame(props: SettingsFrameProps) {
  const { title = "Settings", tabs = OWN_TABS, action, children } = props;
  const [path] = useLocation();
  return (
    <>
      <title>{`${title} · Cortex`}</title>
      <main tabIndex={-1} className="flex-1 overflow-y-auto outline-none [scrollbar-gutter:stable]">
        <div className="mx-auto grid max-w-192 grid-cols-1 gap-4 px-6 py-8">
          <div className="flex items-center gap-4">
            <h1 className="flex-1 truncate text-2xl font-semibold tracking-tight">{title}</h1>
            {action}
          </div>
          <nav
            aria-label="Sections"
            className="-mt-2 flex flex-wrap gap-x-5 border-b max-sm:gap-x-4"
          >
            {tabs.map(({ href, label }) => (
              <Tab key={href} href={href} current={href === path}>
                {label}
              </Tab>
            ))}
          </nav>
          {children}
        </div>
      </main>
    </>
  );
}
