// @vitest-environment jsdom
import { afterEach, expect, test } from "vitest";
import { queryClient } from "@/shared/api/queryClient";
import { memory, serve } from "@/shared/testing/fixtures";
import { numberedPage } from "./numberedPages";

const ALL = Array.from({ length: 320 }, (_, index) => memory(String(index)));

afterEach(() => queryClient.clear());

test.each([
  [1, 1, "0", 50],
  [6, 6, "250", 50],
  [7, 7, "300", 20],
  [99, 7, "300", 20],
])("page %i is found with no page before it loaded", async (wanted, number, first, length) => {
  serve(({ url }) => {
    const asked = new URL(url).searchParams;
    const start = Number(asked.get("cursor"));
    const end = start + Number(asked.get("limit"));
    const next_cursor = end < ALL.length ? String(end) : null;
    return Response.json({ items: ALL.slice(start, end), next_cursor });
  });

  const page = await queryClient.fetchQuery(numberedPage({ pool_id: "pool" }, wanted));

  expect([page.number, page.items[0]?.id, page.items.length]).toEqual([number, first, length]);
});
