import { expect, test } from "vitest";
import { memory } from "@/shared/testing/fixtures";
import { describeUndoing } from "./undoNotice";

const retired = { ...memory("gone"), status: "retired" } as const;
const kept = { ...memory("kept"), status: "active" } as const;

test("a run is called undone only when none of its facts stays", () => {
  expect(describeUndoing({ added: [retired], repeated: [] })).toContain("has been undone");
  expect(describeUndoing({ added: [retired, kept], repeated: [] })).toContain("1 fact stays");
  expect(describeUndoing({ added: [kept], repeated: [kept] })).toContain("2 facts stay");
});
