import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { clsx } from "clsx";
import { PanelLeft, X } from "lucide-react";
import { useState } from "react";
import { navigate, usePathname } from "wouter/use-browser-location";
import { ModelLink } from "@/features/provider/ModelLink";
import { ProviderPrompt } from "@/features/provider/ProviderPrompt";
import { newConversationId } from "@/shared/chat/newConversationId";
import { ASSISTANT_PATH, threadPath } from "@/shared/navigation/paths";
import { IconButton } from "@/shared/ui/Button";
import { Conversation } from "./Conversation";
import { allThreads, oneThread } from "./queries";
import { ThreadList } from "./ThreadList";

/** The id for the next new thread. It is kept across pages, so that its draft is too. */
let nextThreadId = newConversationId();

/** Reads the id from the path itself: the router leaves escapes such as %2F undecoded. */
function threadIn(pathname: string): string | undefined {
  const written = pathname.slice(ASSISTANT_PATH.length + 1).replace(/\/$/, "");
  try {
    return decodeURIComponent(written) || undefined;
  } catch {
    return written;
  }
}

function begin(id: string) {
  if (id !== nextThreadId) return;
  nextThreadId = newConversationId();
  // The user may have left the page while the message was being sent.
  if (location.pathname.replace(/\/$/, "") === ASSISTANT_PATH)
    navigate(threadPath(id), { replace: true });
}

/** An old thread may lie beyond the pages that the list has loaded. */
function useTitle(id?: string) {
  const { data, hasNextPage } = useInfiniteQuery(allThreads);
  const listed = data?.pages.flatMap((page) => page.items).find((thread) => thread.id === id);
  const older = useQuery({
    ...oneThread(id ?? ""),
    enabled: Boolean(id && !listed && hasNextPage),
  });
  return (listed ?? older.data)?.title;
}

export default function AssistantPage() {
  const chosen = threadIn(usePathname());
  const id = chosen ?? nextThreadId;
  const [listing, setListing] = useState(false);
  const title = useTitle(chosen) ?? "Assistant";

  return (
    <>
      <title>{`${title} · Cortex`}</title>
      <main className="flex min-h-0 flex-1 flex-col">
        <div className="relative flex min-h-0 flex-1">
          <div
            className={clsx(
              "flex w-64 shrink-0 border-r bg-canvas",
              listing
                ? "max-md:absolute max-md:inset-0 max-md:top-11 max-md:z-10 max-md:w-full"
                : "max-md:hidden",
            )}
          >
            <ThreadList openId={chosen} onChosen={() => setListing(false)} />
          </div>
          <div className="relative flex min-w-0 flex-1 flex-col bg-card">
            <div className="flex h-11 shrink-0 items-center gap-1 border-b px-4 max-md:pl-2">
              <IconButton
                label="Threads"
                aria-expanded={listing}
                onClick={() => setListing(!listing)}
                className="md:hidden"
              >
                {listing ? <X /> : <PanelLeft />}
              </IconButton>
              <h1 className="flex-1 truncate font-semibold">{title}</h1>
              <ModelLink />
            </div>
            <Conversation
              key={id}
              id={id}
              stored={chosen !== undefined}
              onBegun={() => begin(id)}
            />
          </div>
        </div>
      </main>
      <ProviderPrompt verb="send" />
    </>
  );
}
