const withoutTrailingSlash = (url: string) => url.replace(/\/+$/, "");

export const API_BASE_URL = withoutTrailingSlash(
  import.meta.env.VITE_API_BASE_URL || location.origin,
);

export const WS_BASE_URL = withoutTrailingSlash(
  import.meta.env.VITE_WS_BASE_URL ||
    new URL(API_BASE_URL, location.origin).href.replace(/^http/, "ws"),
);
