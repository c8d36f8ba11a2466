import { useMemo } from "react";
import { useLocation } from "wouter";
// The router's own hook decodes once too often, which garbles a search for "%41".
import { useSearch } from "wouter/use-browser-location";

/** Query parameters. An empty one is left out of the address. */
export type Params = Record<string, string | null | undefined>;

export function withParams(path: string, params: Params): string {
  const given = Object.entries(params).filter((entry): entry is [string, string] => !!entry[1]);
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

/** A list starts again at its first page on any change but opening or closing a memory. */
function changed(params: Params, change: Params): Params {
  const staysOnPage = Object.keys(change).every((name) => name === "memory");
  return { ...params, ...(!staysOnPage && { page: null }), ...change };
}

/** The page's query parameters, and ways to change some while keeping the others. */
export function useAddress() {
  const [path, navigate] = useLocation();
  const search = useSearch();
  const params = useMemo(() => Object.fromEntries(new URLSearchParams(search)), [search]);
  return {
    params,
    hrefWith: (change: Params) => withParams(path, changed(params, change)),
    change(change: Params, options?: { replace: boolean }) {
      // Read afresh, since a caller may have waited for the server since it was rendered.
      const current = Object.fromEntries(new URLSearchParams(location.search));
      if (location.pathname === path) navigate(withParams(path, changed(current, change)), options);
    },
  };
}
