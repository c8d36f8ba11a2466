import { createContext, use } from "react";
import { createStore, useStore } from "zustand";

/**
 * Like zustand's `create`, except that components under `StandIn` read the store given there. That
 * is how a replay draws the usual cards while the open canvas and its run stay untouched.
 */
export function createReplaceable<State>(initial: () => State) {
  const store = createStore(initial);
  const StandIn = createContext(store);
  const useSelection = <Selected>(select: (state: State) => Selected) =>
    useStore(use(StandIn), select);
  return Object.assign(useSelection, store, { StandIn });
}
