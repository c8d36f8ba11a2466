import type { ReactNode } from "react";
import { isViewer, type Held } from "./roles";

/** Controls that change something, which a viewer of it doesn't get. */
export const UnlessViewer = ({ of, children }: { of: Held; children: ReactNode }) =>
  isViewer(of) ? null : children;
