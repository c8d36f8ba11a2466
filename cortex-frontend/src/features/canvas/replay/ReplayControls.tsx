import { Pause, Play, RotateCcw } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import { formatDuration } from "@/shared/format/format";
import { Button } from "@/shared/ui/Button";
import { Segmented } from "@/shared/ui/Segmented";
import { useReducedMotion } from "@/shared/ui/useReducedMotion";

const SPEEDS = ["0.5×", "1×", "2×", "4×", "16×"] as const;
const TICK_MS = 50;
const KEY_STEP_MS = 250;
const KEY_STEPS: Record<string, number> = { ArrowLeft: -KEY_STEP_MS, ArrowRight: KEY_STEP_MS };

/** The replay's clock, and its controls. */
export function ReplayControls({
  length,
  onSeek,
}: {
  length: number;
  onSeek: (ms: number) => void;
}) {
  const [ms, setMs] = useState(0);
  const [wanted, setWanted] = useState(!useReducedMotion());
  const [speed, setSpeed] = useState<(typeof SPEEDS)[number]>("1×");
  const finished = ms >= length;
  const playing = wanted && !finished;

  function seek(to: number) {
    const within = Math.max(0, Math.min(length, to));
    setMs(within);
    onSeek(within);
  }

  function scrub(to: number) {
    setWanted(false);
    seek(to);
  }

  const tick = useEffectEvent(() => seek(ms + TICK_MS * parseFloat(speed)));
  useEffect(() => {
    if (!playing) return;
    const timer = setInterval(() => tick(), TICK_MS);
    return () => clearInterval(timer);
  }, [playing]);

  const Icon = playing ? Pause : finished ? RotateCcw : Play;
  return (
    <div
      role="group"
      aria-label="Replay controls"
      className="nokey flex shrink-0 flex-wrap items-center gap-x-4 gap-y-2 border-t bg-card px-4 py-3"
    >
      <Button
        variant="primary"
        className="w-28"
        onClick={() => {
          if (finished) seek(0);
          setWanted(!playing);
        }}
      >
        <Icon className="size-3.5" /> {playing ? "Pause" : finished ? "Play again" : "Play"}
      </Button>
      <input
        type="range"
        aria-label="Position"
        aria-valuetext={`${formatDuration(ms)} of ${formatDuration(length)}`}
        max={length}
        value={ms}
        onChange={({ target }) => scrub(target.valueAsNumber)}
        // The browser's own step would be a millisecond.
        onKeyDown={(event) => {
          const step = KEY_STEPS[event.key];
          if (!step) return;
          event.preventDefault();
          scrub(ms + step);
        }}
        className="min-w-40 flex-1 cursor-pointer accent-text"
      />
      <p className="min-w-20 text-right text-sm whitespace-nowrap text-muted tabular-nums">
        {formatDuration(ms)} / {formatDuration(length)}
      </p>
      <Segmented label="Speed" options={SPEEDS} value={speed} onChange={setSpeed} />
    </div>
  );
}
