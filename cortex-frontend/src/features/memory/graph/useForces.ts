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
import type { Network } from "@/shared/api/types";
import { useReducedMotion } from "@/shared/ui/useReducedMotion";
import type { Point } from "./geometry";

type Body = SimulationNodeDatum & { id: string };
type Spring = Network["links"][number];

const COOLING = 0.025;
const TICKS_TO_REST = 275;
// The first ticks are chaotic, so they run before anything is drawn.
const UNSEEN_TICKS = 60;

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
      // A conflict's link is made long enough to see, although its two facts are similar.
      .distance(({ similarity, conflict_id }) => (conflict_id ? 80 : 10 + 60 * (1 - similarity)))
      .strength(({ similarity }) => 0.7 * similarity ** 3);

    const simulation = forceSimulation(bodies)
      .alpha(familiar ? 0.05 : 1)
      .alphaDecay(COOLING)
      .velocityDecay(0.3)
      .force("links", springs)
      .force("charge", forceManyBody().strength(-130))
      .force("collide", forceCollide(12))
      .force("x", forceX().strength(0.035))
      .force("y", forceY().strength(0.055))
      .tick(still ? TICKS_TO_REST : UNSEEN_TICKS)
      .on("tick", () => {
        latest.current = new Map(bodies.map(({ id, x = 0, y = 0 }) => [id, { x, y }]));
        setPlaces(latest.current);
      });
    return () => void simulation.stop();
  }, [memories, links, still]);

  return places;
}
