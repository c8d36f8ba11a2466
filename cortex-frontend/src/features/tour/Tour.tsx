import { MousePointerClick, X } from "lucide-react";
import { useEffect, useId, useLayoutEffect, useRef, useState, type RefObject } from "react";
import { useCanvas } from "@/features/drawing/store/canvasStore";
import { isLive, useRun } from "@/features/runs/live/runStore";
import { setSharedMemory } from "@/features/runs/live/sharedMemory";
import { sameJson } from "@/shared/format/json";
import { Button, IconButton } from "@/shared/ui/Button";
import { isLayerOpen } from "@/shared/ui/layers";
import { placeCard, type Box } from "./placement";
import { STEPS, type Step } from "./steps";
import { useTour } from "./tourStore";

const HALO = 6;

const goTo = (step: number) => useTour.setState({ step });

function endTour() {
  useTour.setState({ canvasId: undefined });
  // The tour asks the user to turn Shared Memory off, so turn it back on.
  if (!isLive(useRun.getState())) setSharedMemory(true);
}

export default function Tour() {
  const id = useId();
  const index = useTour((tour) => tour.step);
  const step = STEPS[index] as Step;
  const last = index === STEPS.length - 1;
  const card = useRef<HTMLDivElement>(null);
  const next = useRef<HTMLButtonElement>(null);
  const scene = useScene(step, card);
  const visible = scene !== undefined;

  useEffect(() => {
    step.enter?.();
    const sign = step.task?.sign;
    if (!sign) return;
    let before = sign();
    function watch() {
      const now = sign?.();
      if (now && now !== before) goTo(index + 1);
      before = now;
    }
    const stops = [useCanvas.subscribe(watch), useRun.subscribe(watch)];
    return () => stops.forEach((stop) => stop());
  }, [step, index]);

  useEffect(() => {
    if (visible) next.current?.focus({ preventScroll: true });
  }, [visible]);

  useEffect(() => {
    // Escape closes a dialog or a menu first.
    const onKeyDown = ({ key }: KeyboardEvent) => key === "Escape" && !isLayerOpen() && endTour();
    addEventListener("keydown", onKeyDown, true);
    return () => removeEventListener("keydown", onKeyDown, true);
  }, []);

  return (
    <div
      className="pointer-events-none fixed inset-0 z-40"
      style={{ visibility: visible ? undefined : "hidden" }}
    >
      {scene?.target ? (
        <div
          style={{
            left: scene.target.x,
            top: scene.target.y,
            width: scene.target.width,
            height: scene.target.height,
          }}
          className="absolute rounded-2xl border-2 border-text shadow-[0_0_0_200vmax_#00000047]"
        />
      ) : (
        <div className="absolute inset-0 bg-[#00000047]" />
      )}
      <div
        ref={card}
        role="dialog"
        aria-label="Tour"
        aria-describedby={id}
        style={{ left: scene?.x, top: scene?.y }}
        className="floating nokey pointer-events-auto absolute max-h-[calc(100dvh-16px)] w-84 max-w-[calc(100vw-16px)] overflow-y-auto p-4"
      >
        <div id={id} aria-live="polite">
          <h2 className="pr-7 text-lg font-semibold">{step.title}</h2>
          <p className="mt-1 text-muted">{step.text}</p>
          {step.task && (
            <p className="mt-3 flex items-center gap-2 rounded-lg bg-wash px-3 py-2 font-medium">
              <MousePointerClick /> {step.task.text}
            </p>
          )}
        </div>
        <div className="mt-4 flex items-center gap-1">
          <span className="flex-1 text-sm text-muted tabular-nums">
            {index + 1} of {STEPS.length}
          </span>
          <Button variant="quiet" onClick={() => (index > 0 ? goTo(index - 1) : endTour())}>
            {index > 0 ? "Back" : "Skip tour"}
          </Button>
          <Button
            ref={next}
            variant={step.task ? "secondary" : "primary"}
            onClick={() => (last ? endTour() : goTo(index + 1))}
          >
            {last ? "Finish" : "Next"}
          </Button>
        </div>
        <IconButton label="End tour" onClick={endTour} className="absolute top-2.5 right-2.5">
          <X />
        </IconButton>
      </div>
    </div>
  );
}

/** Where to draw the highlight and the card. Undefined while a modal dialog is open. */
function useScene({ targets }: Step, card: RefObject<HTMLElement | null>) {
  const [scene, setScene] = useState<{ target?: Box; x: number; y: number }>();

  // Panning, zooming and panels all move a target, and no one event reports them all.
  useLayoutEffect(() => {
    let frame: number;
    function follow() {
      const target = targets.map(boxOf).find(Boolean);
      const size = card.current?.getBoundingClientRect() ?? new DOMRect();
      const spot = placeCard(target, size, { width: innerWidth, height: innerHeight });
      const now = document.querySelector(":modal") ? undefined : { target, ...spot };
      setScene((before) => (sameJson(before, now) ? before : now));
      frame = requestAnimationFrame(follow);
    }
    follow();
    return () => cancelAnimationFrame(frame);
  }, [targets, card]);

  return scene;
}

/** The part of an element that can be seen, with a little room around it. */
function boxOf(selector: string): Box | undefined {
  const element = document.querySelector(selector);
  if (!element) return;
  const own = element.getBoundingClientRect();
  const frame = (element.closest(".react-flow") ?? document.body).getBoundingClientRect();
  const x = Math.max(own.left - HALO, frame.left);
  const y = Math.max(own.top - HALO, frame.top);
  const width = Math.min(own.right + HALO, frame.right) - x;
  const height = Math.min(own.bottom + HALO, frame.bottom) - y;
  return own.width > 0 && width > 0 && height > 0 ? { x, y, width, height } : undefined;
}
