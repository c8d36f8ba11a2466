import { useInfiniteQuery } from "@tanstack/react-query";
import { Ellipsis, IdCard, Pencil, Plug, SquarePen, Trash2, Wrench } from "lucide-react";
import { useState } from "react";
import { Link, useLocation } from "wouter";
import { refreshApprovals } from "@/features/approvals/queries";
import type { Thread } from "@/shared/api/types";
import { formatMoment } from "@/shared/format/format";
import {
  ACTIONS_PATH,
  ASSISTANT_PATH,
  GOOGLE_PATH,
  PROFILE_PATH,
  threadPath,
} from "@/shared/navigation/paths";
import { ButtonLink } from "@/shared/ui/Button";
import { FormDialog } from "@/shared/ui/Form";
import { LoadedItems } from "@/shared/ui/Loaded";
import { Menu, MenuItem } from "@/shared/ui/Menu";
import { NameDialog } from "@/shared/ui/NameDialog";
import { ShowMore } from "@/shared/ui/ShowMore";
import { allThreads, deleteThread, renameThread } from "./queries";

const RELATED = [
  { href: PROFILE_PATH, name: "Profile", icon: IdCard },
  { href: GOOGLE_PATH, name: "Google", icon: Plug },
  { href: ACTIONS_PATH, name: "Action log", icon: Wrench },
];

interface ThreadListProps {
  openId?: string;
  onChosen: () => void;
}

export function ThreadList({ openId, onChosen }: ThreadListProps) {
  const query = useInfiniteQuery(allThreads);
  return (
    <nav aria-label="Threads" tabIndex={-1} className="flex min-w-0 flex-1 flex-col outline-none">
      <div className="grid p-2">
        <ButtonLink href={ASSISTANT_PATH} onClick={onChosen}>
          <SquarePen className="size-3.5" /> New thread
        </ButtonLink>
      </div>
      <div className="flex flex-1 flex-col gap-2 overflow-y-auto px-2 pb-2">
        <LoadedItems what="The threads" query={query}>
          {(threads) =>
            threads.length > 0 ? (
              <ul className="grid grid-cols-1 gap-px">
                {threads.map((thread) => (
                  <Row
                    key={thread.id}
                    thread={thread}
                    open={thread.id === openId}
                    onChosen={onChosen}
                  />
                ))}
              </ul>
            ) : (
              <p className="p-2 text-muted">Your threads will be listed here.</p>
            )
          }
        </LoadedItems>
        <ShowMore of={query} />
      </div>
      <div className="border-t p-2">
        {RELATED.map(({ href, name, icon: Icon }) => (
          <Link key={href} href={href} className="menu-item text-muted hover:text-text">
            <Icon /> {name}
          </Link>
        ))}
      </div>
    </nav>
  );
}

function Row({ thread, open, onChosen }: { thread: Thread; open: boolean; onChosen: () => void }) {
  const [, navigate] = useLocation();
  const [task, setTask] = useState<"rename" | "delete">();
  const close = () => setTask(undefined);

  async function remove() {
    await deleteThread(thread.id);
    void refreshApprovals();
    if (open) navigate(ASSISTANT_PATH, { replace: true });
  }

  return (
    <li className="group flex items-center rounded-lg hover:bg-text/4 has-aria-[current]:bg-text/7">
      <Link
        href={threadPath(thread.id)}
        title={`${thread.title}\n${formatMoment(thread.updated_at)}`}
        aria-current={open ? "page" : undefined}
        onClick={onChosen}
        className="min-w-0 flex-1 truncate rounded-lg py-1.5 pl-2 -outline-offset-2 aria-[current]:font-medium"
      >
        {thread.title}
      </Link>
      <Menu
        label={`Options for ${thread.title}`}
        trigger={<Ellipsis />}
        width={160}
        align="end"
        className="group-focus-within:opacity-100 group-hover:opacity-100 aria-expanded:opacity-100 pointer-fine:opacity-0"
      >
        <MenuItem onClick={() => setTask("rename")}>
          <Pencil className="text-muted" /> Rename
        </MenuItem>
        <MenuItem className="text-error" onClick={() => setTask("delete")}>
          <Trash2 /> Delete
        </MenuItem>
      </Menu>
      {task === "rename" && (
        <NameDialog
          selected
          title="Rename this thread"
          description="Only you see its title."
          action="Rename"
          label="Title"
          name={thread.title}
          save={(title) => renameThread(thread.id, title)}
          onClose={close}
        />
      )}
      {task === "delete" && (
        <FormDialog
          title={`Delete “${thread.title}”?`}
          description="Its runs and their entries in the action log go too, and its pending actions are withdrawn. What was remembered stays."
          action="Delete"
          destructive
          submit={remove}
          onClose={close}
        />
      )}
    </li>
  );
}
