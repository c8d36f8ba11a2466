import { create } from "zustand";

/** What the canvas was last asked to bring into view. No ids means the whole graph. */
export const useViewRequest = create<{ ids?: string[]; focus?: boolean }>(() => ({}));

export const showNodes = (ids: string[]) => useViewRequest.setState({ ids }, true);

/** Bring a node into view at a size that can be read, and give it the keyboard. */
export const goToNode = (id: string) => useViewRequest.setState({ ids: [id], focus: true }, true);

export const showWholeGraph = () => useViewRequest.setState({}, true);

export const nodeSelector = (id: string) => `.react-flow__node[data-id="${id}"]`;
