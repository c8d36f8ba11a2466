import type { ReactNode } from "react";
import { Link } from "wouter";

export function Tab({ current, ...link }: { href: string; current: boolean; children: ReactNode }) {
  return <Link {...link} aria-current={current ? "page" : undefined} className="tab" />;
}
