import type { ReactNode } from "react";
import { isViewer, type WithRole } from "./roles";

/** Controls that change something, which a viewer of it doesn't get. */
export const UnlessViewer = ({ of, children }: { of: WithRole; children: ReactNode }) =>
  isViewer(of) ? null : children;
