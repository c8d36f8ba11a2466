import { expect, test } from "vitest";
import { isFiltered, toQuery } from "./filters";

test("a range of days takes in the whole of the last one, on the reader's clock", () => {
  const { since, until } = toQuery("pool", { from: "2026-03-01", to: "2026-03-31" });
  expect([new Date(since ?? ""), new Date(until ?? "")]).toEqual([
    new Date(2026, 2, 1),
    new Date(2026, 3, 1),
  ]);
  expect(since).toMatch(/^2026-03-01T00:00:00[+-]/);
});

test("a chosen day lasts to its end, and takes the place of the status", () => {
  const end = new Date(2026, 2, 1, 23, 59, 59, 999).toISOString();
  for (const sense of ["as_of", "known_at"]) {
    const query = toQuery("pool", { [sense]: "2026-03-01", status: "retired" });
    expect(query).toEqual({ pool_id: "pool", [sense]: end });
  }
  expect(toQuery("pool", { as_of: "0002-03-01", known_at: "soon" })).toEqual({ pool_id: "pool" });
});

test("values that make no sense are not sent", () => {
  const params = { status: "constructor", flag: "odd", from: "soon", to: "2026-13-45", q: "  " };
  expect(toQuery("pool", params)).toEqual({ pool_id: "pool" });
});

test("where the reader is doesn't count as a filter", () => {
  expect(isFiltered({ pool: "a", private: "b", view: "graph", memory: "c" })).toBe(false);
  expect(isFiltered({ flag: "stale" })).toBe(true);
});
