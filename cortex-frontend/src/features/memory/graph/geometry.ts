export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

const MARGIN = 52;
const MOST_MAGNIFIED = 3;
const MOST_STRETCHED = 1.8;

/** A function that puts all the points in view, centred, and spread toward the view's shape. */
export function fitToView(points: Point[], { width, height }: Size): (point: Point) => Point {
  const across = span(
    points.map(({ x }) => x),
    width * 0.88,
  );
  const down = span(
    points.map(({ y }) => y),
    height,
  );
  const limit = Math.min(across.scale, down.scale) * MOST_STRETCHED;
  return ({ x, y }) => ({
    x: width / 2 + (x - across.middle) * Math.min(across.scale, limit),
    y: height / 2 + (y - down.middle) * Math.min(down.scale, limit),
  });
}

function span(values: number[], room: number) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const scale = Math.min(MOST_MAGNIFIED, Math.max(room - 2 * MARGIN, MARGIN) / (high - low));
  return { middle: (low + high) / 2, scale };
}

interface Label extends Point {
  id: string;
  text: string;
  /** Without free room, an urgent label may cover ordinary dots or move up a line. */
  urgent?: boolean;
}

const LABEL_CHARS = 40;
const CHAR_WIDTH = 5.8;
const LINE_HEIGHT = 16;
const DOT_ROOM = 12;

function shorten(whole: string) {
  const letters = [...whole];
  const text =
    letters.length > LABEL_CHARS
      ? `${letters
          .slice(0, LABEL_CHARS - 1)
          .join("")
          .trimEnd()}…`
      : whole;
  // Scripts from the CJK radicals on are about twice as wide.
  const wide = text.match(/[\u2e80-\ud7ff]/g)?.length ?? 0;
  return { text, length: (text.length + wide) * CHAR_WIDTH };
}

/**
 * Labels for as many dots as have room, to the right or else the left, earlier ones first. `x` is
 * where a label's text ends if it is `flipped`, and otherwise where it begins.
 */
export function placeLabels(dots: Label[], { width, height }: Size) {
  const inView = dots.filter(({ x, y }) => x > 0 && x < width && y > 0 && y < height);
  const taken = inView.map(({ x, y, urgent }) => ({
    left: x - 4,
    right: x + 4,
    y,
    reach: 11,
    firm: urgent,
  }));

  function place({ id, text: whole, x, y }: Label, insisting: boolean) {
    const { text, length } = shorten(whole);
    for (const flipped of [false, true]) {
      const left = flipped ? x - DOT_ROOM - length : x + DOT_ROOM;
      const right = left + length;
      const covers = taken.some(
        (box) =>
          (box.firm || !insisting) &&
          box.left < right &&
          left < box.right &&
          Math.abs(box.y - y) < box.reach,
      );
      if (covers || left < 0 || right > width) continue;
      taken.push({ left, right, y, reach: LINE_HEIGHT, firm: true });
      return { id, text, x: flipped ? right : left, y, flipped };
    }
  }

  const insist = (dot: Label) =>
    place(dot, true) ?? place({ ...dot, y: dot.y - LINE_HEIGHT }, true);
  return inView.flatMap((dot) => place(dot, false) ?? (dot.urgent ? insist(dot) : undefined) ?? []);
}

/** The nearest dot in a direction. Distance to the side counts double. */
export function nextToward<Dot extends Point>(
  dots: Dot[],
  from: Point,
  way: Point,
): Dot | undefined {
  const cost = ({ x, y }: Point) => {
    const ahead = (x - from.x) * way.x + (y - from.y) * way.y;
    const aside = Math.abs((x - from.x) * way.y - (y - from.y) * way.x);
    return ahead > 0 ? ahead + 2 * aside : Infinity;
  };
  return dots.filter((dot) => cost(dot) < Infinity).sort((a, b) => cost(a) - cost(b))[0];
}
