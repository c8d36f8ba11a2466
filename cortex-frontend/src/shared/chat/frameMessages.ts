/** What the widget on a site and the chat page in its frame tell each other. */

export type FromFrame = { type: "ready" | "close" };

/** `user` is the token that the site has signed, if it has one. */
export type FromSite = { type: "user"; user?: string } | { type: "opened" };
