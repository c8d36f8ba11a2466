import { expect, test } from "vitest";
import { formatMoment } from "@/shared/format/format";
import { formatSpokenAt } from "./spokenAt";

const NEW_YEARS_EVE = "2025-12-31T20:00:00Z";

test("a message is dated on its speaker's clock", () => {
  expect(formatSpokenAt(NEW_YEARS_EVE, "Asia/Tokyo")).toContain("2026");
  expect(formatSpokenAt(NEW_YEARS_EVE, "America/Chicago")).toContain("2025");
});

test("a zone that the browser doesn't know gives way to the reader's", () => {
  expect(formatSpokenAt(NEW_YEARS_EVE, "Mars/Olympus")).toBe(formatMoment(NEW_YEARS_EVE));
});
