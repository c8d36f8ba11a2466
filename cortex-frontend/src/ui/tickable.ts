import { createContext } from "react";

/** False round a table whose reader could do nothing with a selection. */
export const Tickable = createContext(true);
