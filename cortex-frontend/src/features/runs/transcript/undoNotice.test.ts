import { expect, test } from "vitest";
import { memory } from "@/shared/testing/fixtures";
import { describeUndo } from "./undoNotice";

const retired = { ...memory("gone"), status: "retired" } as const;
const kept = { ...memory("kept"), status: "active" } as const;

test("a run is called undone only when none of its facts stays", () => {
  expect(describeUndo({ added: [retired], repeated: [] })).toContain("has been undone");
  expect(describeUndo({ added: [retired, kept], repeated: [] })).toContain("1 fact stays");
  expect(describeUndo({ added: [kept], repeated: [kept] })).toContain("2 facts stay");
});
