import {
  forceCollide,
  forceLink,
  forceManyBody,
  forceSimulation,
  forceX,
  forceY,
  type SimulationNodeDatum,
} from "d3-force";
import { useEffect, useRef, useState } from "react";
import type { Network } from "@/api/types";
import { useReducedMotion } from "@/ui/useReducedMotion";
import type { Point } from "./geometry";

type Body = SimulationNodeDatum & { id: string };
type Spring = { source: string; target: string; similarity: number };

const COOLING = 0.04;
const TICKS_TO_REST = 170;
// The first ticks fling everything about, which is no use to watch.
const UNSEEN_TICKS = 25;

/** Where each memory is, as similar ones pull together. Under reduced motion they start at rest. */
export function useForces({ memories, links }: Network): ReadonlyMap<string, Point> {
  const still = useReducedMotion();
  const [places, setPlaces] = useState(new Map<string, Point>());
  const latest = useRef(places);

  useEffect(() => {
    // Memories that were already drawn start where they were, so that an edit doesn't reshuffle.
    const bodies: Body[] = memories.map(({ id }) => ({ id, ...latest.current.get(id) }));
    const familiar =
      bodies.every(({ id }) => latest.current.has(id)) && bodies.length > latest.current.size / 2;
    const springs = forceLink<Body, Spring>(links.map((link) => ({ ...link })))
      .id(({ id }) => id)
      .distance(({ similarity }) => 24 + 90 * (1 - similarity));

    const simulation = forceSimulation(bodies)
      .alpha(familiar ? 0.05 : 1)
      .alphaDecay(COOLING)
      .force("links", springs)
      .force("charge", forceManyBody().strength(-90))
      .force("collide", forceCollide(12))
      .force("x", forceX().strength(0.07))
      .force("y", forceY().strength(0.11))
      .tick(still ? TICKS_TO_REST : UNSEEN_TICKS)
      .on("tick", () => {
        latest.current = new Map(bodies.map(({ id, x = 0, y = 0 }) => [id, { x, y }]));
        setPlaces(latest.current);
      });
    return () => void simulation.stop();
  }, [memories, links, still]);

  return places;
}
