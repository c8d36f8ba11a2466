// @vitest-environment jsdom
import { act, renderHook } from "@testing-library/react";
import { expect, test } from "vitest";
import { memory } from "@/shared/testing/fixtures";
import { MOST_SELECTED, useSelection } from "./selection";

const memories = Array.from({ length: MOST_SELECTED + 5 }, (_, index) => memory(`${index}`));

test("no more are selected than the server changes at once", () => {
  const { result } = renderHook(() => useSelection("all"));
  act(() => result.current.set(memories, true));
  expect(result.current.memories).toHaveLength(MOST_SELECTED);
});

test("a change of filters drops the selection, and one that was still on its way", () => {
  const { result, rerender } = renderHook(useSelection, { initialProps: "all" });
  const { set } = result.current;
  act(() => set(memories.slice(0, 2), true));

  rerender("billing");
  act(() => set(memories, true));

  expect(result.current.memories).toEqual([]);
});
