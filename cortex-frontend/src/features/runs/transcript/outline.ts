/** A run's steps as a tree, and the scale on which its timeline draws them. */
import type { Setup, Step } from "@/shared/api/types";
import type { NodeRun, Run } from "../state/applyEvent";
import { placesAlong, type Place } from "../state/stepPaths";

/** No wait is drawn longer than this share of all the work. */
const LONGEST_WAIT = 0.15;

export interface Entry extends Place {
  start: number;
  end: number;
  /** One of these two, except for a round. */
  step?: Step;
  live?: NodeRun;
  inner: Entry[];
}

/** `nodes` adds what has begun and has no step yet, which lasts until `now`. */
export function outline(setup: Setup, steps: Step[], nodes: Run["nodes"], now: number): Entry[] {
  const top: Entry[] = [];
  const entries = new Map<string, Entry>();

  function add(path: string, start: number, end: number, fields: Partial<Entry>) {
    let siblings = top;
    for (const place of placesAlong(setup, path)) {
      const entry = entries.get(place.path) ?? { ...place, start, end, inner: [] };
      if (!entries.has(place.path)) siblings.push(entry);
      entries.set(place.path, entry);
      entry.start = Math.min(entry.start, start);
      entry.end = Math.max(entry.end, end);
      if (place.path === path) Object.assign(entry, fields);
      siblings = entry.inner;
    }
  }

  for (const step of steps)
    add(step.path, Date.parse(step.started_at), Date.parse(step.ended_at), { step });
  for (const [path, live] of nodes) {
    const began = live.startedAt ?? live.approval?.created_at;
    if (!began || entries.get(path)?.step) continue;
    add(path, Date.parse(began), Math.max(now, Date.parse(began)), { live });
  }
  return inOrder(top);
}

function inOrder(entries: Entry[]): Entry[] {
  // Items of a loop start in any order, and read best by number.
  const rank = (entry: Entry) => (entry.node ? entry.start : Number(entry.path.split("/").pop()));
  for (const { inner } of entries) inOrder(inner);
  return entries.sort((a, b) => rank(a) - rank(b));
}

export const flatten = (entries: Entry[]): Entry[] =>
  entries.flatMap((entry) => [entry, ...flatten(entry.inner)]);

export interface Scale {
  /** Where an entry's start or end lies, from 0 to 1. */
  at: (instant: number) => number;
  /** The stretches in which nothing worked, and which are drawn shorter than they were. */
  cuts: [from: number, to: number][];
}

export function scaleOf(entries: Entry[]): Scale {
  // How the number of nodes at work changes at each instant.
  const changes = new Map<number, number>();
  for (const { start, end, node, inner } of flatten(entries)) {
    const works = Number(inner.length === 0 && node?.kind !== "approval");
    changes.set(start, (changes.get(start) ?? 0) + works);
    changes.set(end, (changes.get(end) ?? 0) - works);
  }
  const instants = [...changes.keys()].sort((a, b) => a - b);
  let atWork = 0;
  const stretches = instants.map((from, index) => ({
    from,
    ms: (instants[index + 1] ?? from) - from,
    idle: (atWork += changes.get(from) ?? 0) === 0,
  }));
  const work = stretches.reduce((sum, { ms, idle }) => sum + (idle ? 0 : ms), 0);
  const longest = Math.max(1, work * LONGEST_WAIT);

  const offsets = new Map<number, number>();
  const cuts: Scale["cuts"] = [];
  let length = 0;
  for (const { from, ms, idle } of stretches) {
    offsets.set(from, length);
    const drawn = idle ? Math.min(ms, longest) : ms;
    if (drawn < ms) cuts.push([from, from + ms]);
    length += drawn;
  }
  return { at: (instant) => (offsets.get(instant) ?? 0) / (length || 1), cuts };
}
