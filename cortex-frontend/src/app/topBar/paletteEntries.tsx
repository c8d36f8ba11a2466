import { useQuery } from "@tanstack/react-query";
import { ArrowRight, Command, Database, Plus, Workflow } from "lucide-react";
import type { ReactNode } from "react";
import { useDebounce } from "use-debounce";
import { useLocation } from "wouter";
import { select } from "@/features/drawing/editing/edits";
import { placeNode } from "@/features/drawing/editing/placeNode";
import { KINDS, nameOf, NODE_KINDS } from "@/features/drawing/graph/kinds";
import { allCanvases } from "@/features/drawing/saving/queries";
import { drawnPools, useCanvas } from "@/features/drawing/store/canvasStore";
import { goToNode } from "@/features/drawing/store/viewRequests";
import { listMemories } from "@/features/memory/pools/queries";
import { pathInPool } from "@/features/memory/pools/scopes";
import { COMMAND_IDS, COMMANDS, perform, useAvailableCommands } from "@/shared/commands/commands";
import { useAddress } from "@/shared/navigation/address";
import {
  ACTIONS_PATH,
  ASSISTANT_PATH,
  CANVASES_PATH,
  canvasPath,
  GOOGLE_PATH,
  PROFILE_PATH,
  TASKS_PATH,
  USAGE_PATH,
} from "@/shared/navigation/paths";

export interface PaletteEntry {
  label: string;
  icon: ReactNode;
  /** A few words beside the label, which are searched too. */
  note?: string;
  keys?: string;
  act: () => unknown;
}

const TYPING_MS = 200;
const MOST_MEMORIES = 5;
const MOST_IN_GROUP = 30;
const PAGES = {
  "All canvases": CANVASES_PATH,
  Assistant: ASSISTANT_PATH,
  Tasks: TASKS_PATH,
  Memory: "/memory",
  Transcripts: "/transcripts",
  Approvals: "/approvals",
  "Action log": ACTIONS_PATH,
  "Usage and budgets": USAGE_PATH,
  Settings: "/settings",
  Profile: PROFILE_PATH,
  Google: GOOGLE_PATH,
};

/** The entries that contain every word, with those that start with the search first. */
function matching(entries: PaletteEntry[], search: string) {
  const words = search.toLowerCase().split(/\s+/);
  const begins = ({ label }: PaletteEntry) =>
    Number(label.toLowerCase().startsWith(words.join(" ")));
  return entries
    .filter(({ label, note = "" }) =>
      words.every((word) => `${label} ${note}`.toLowerCase().includes(word)),
    )
    .sort((a, b) => begins(b) - begins(a))
    .slice(0, MOST_IN_GROUP);
}

/** What the palette offers for a search, by heading. */
export function usePaletteEntries(search: string) {
  const [path, navigate] = useLocation();
  const available = useAvailableCommands();
  const canvas = useCanvas((all) => all);
  const onCanvas = path === canvasPath(canvas.id);
  const canvases = useQuery(allCanvases);
  const memories = useMemories(search);

  const commands = COMMAND_IDS.filter((id) => available[id] && id !== "palette").map((id) => ({
    label: COMMANDS[id].label,
    icon: <Command />,
    keys: COMMANDS[id].keys?.[0],
    act: () => perform(id),
  }));
  const additions = (available.addNode ? NODE_KINDS : []).map((kind) => ({
    label: `Add ${KINDS[kind].label.toLowerCase()}`,
    icon: <Plus />,
    act: () => placeNode(kind),
  }));
  const nodes = canvas.nodes.map(({ id, data: { spec } }) => {
    const { icon: Icon, label: note } = KINDS[spec.kind];
    const act = () => {
      select(id);
      goToNode(id);
    };
    return { label: nameOf(spec), note, icon: <Icon />, act };
  });
  const link = (label: string, icon: ReactNode, to: string) => ({
    label,
    icon,
    act: () => navigate(to),
  });

  const groups: Record<string, PaletteEntry[]> = {
    Commands: matching([...commands, ...(onCanvas && search ? additions : [])], search),
    Nodes: onCanvas ? matching(nodes, search) : [],
    Canvases: matching(
      (canvases.data ?? []).map(({ id, name }) => link(name, <Workflow />, canvasPath(id))),
      search,
    ),
    Pages: matching(
      Object.entries(PAGES).map(([label, to]) => link(label, <ArrowRight />, to)),
      search,
    ),
    Memories: memories.found.map((memory) =>
      link(memory.text ?? "", <Database />, pathInPool(memory, { memory: memory.id })),
    ),
  };
  return {
    groups: Object.entries(groups).filter(([, entries]) => entries.length > 0),
    searching: canvases.isPending || memories.searching,
    error: canvases.error ?? memories.error,
  };
}

/** Search the pool that the page shows, or else those of the open canvas. */
function useMemories(search: string) {
  const canvas = useCanvas((all) => all);
  const { pool } = useAddress().params;

  const poolIds = pool ? [pool] : drawnPools(canvas);
  const [q] = useDebounce(search, TYPING_MS);
  const { data, error, isFetching } = useQuery({
    queryKey: ["memory", "palette", poolIds, q],
    enabled: q.length > 1,
    queryFn: () =>
      Promise.all(poolIds.map((pool_id) => listMemories({ pool_id, q, limit: MOST_MEMORIES }))),
  });
  const found = (q === search && data?.flatMap(({ items }) => items)) || [];
  return { found, error, searching: isFetching || q !== search };
}
