/** Numbered pages on top of the server's forward-only cursors. */
import { queryOptions } from "@tanstack/react-query";
import { LARGEST_PAGE } from "@/shared/api/client";
import { queryClient } from "@/shared/api/queryClient";
import type { MemoryQuery } from "@/shared/api/types";
import { listMemories, poolKey } from "../pools/queries";

export const PAGE_SIZE = 50;

type Page = Awaited<ReturnType<typeof listMemories>> & { number: number };

const keyOf = (query: MemoryQuery, number: number) => poolKey(query.pool_id, "page", query, number);

/** A number beyond the end gives the last page, with its true number. */
export const numberedPage = (query: MemoryQuery, number: number) =>
  queryOptions({
    queryKey: keyOf(query, number),
    async queryFn(): Promise<Page> {
      const known = queryClient.getQueryData<Page>(keyOf(query, number - 1));
      const next = known?.number === number - 1 && known.next_cursor;
      const page = next && (await listMemories({ ...query, limit: PAGE_SIZE, cursor: next }));
      return page && page.items.length > 0 ? { ...page, number } : walkTo(query, number);
    },
  });

async function walkTo(query: MemoryQuery, wanted: number): Promise<Page> {
  const pagesAtOnce = LARGEST_PAGE / PAGE_SIZE;
  let cursor: string | undefined;
  for (let number = 1; ;) {
    const stride = Math.min(pagesAtOnce, wanted - number) || 1;
    const page = await listMemories({ ...query, limit: stride * PAGE_SIZE, cursor });
    if (number === wanted) return { ...page, number };
    if (!page.next_cursor) {
      const skipped = Math.max(0, Math.ceil(page.items.length / PAGE_SIZE) - 1);
      return { ...page, items: page.items.slice(skipped * PAGE_SIZE), number: number + skipped };
    }
    cursor = page.next_cursor;
    number += stride;
  }
}
