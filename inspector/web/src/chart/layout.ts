// Lays out a whole chart, from the innermost states outward. A line that crosses borders has a leg in each level.
import { item, type Model, type StateModel } from "../data/model";
import { arrange, moved, type End, type Level, type Point, type Rect, type Size } from "./arrange";
import { contentsOf, labelsOf, type Caption, type Contents } from "./contents";
import { append, planOf, type Link } from "./plan";
import { fontsLoaded } from "./text";

export interface Box extends Contents, Rect {
  state: StateModel;
}

export interface Line {
  link: Link;
  points: Point[];
  captions: Caption[];
}

export interface Layout extends Size {
  model: Model;
  /** Outer ones first. */
  boxes: Box[];
  lines: Line[];
  /** The marks at which a state's own transitions to its inside start. */
  origins: Rect[];
}

/** A leg ends at a state, at the origin of the level, or at one of its borders. */
type Stop = StateModel | "origin" | "left" | "right";

interface Leg {
  line: Line;
  /** Its place among the legs of its line. */
  order: number;
  from: Stop;
  to: Stop;
  /** Whether the line runs from `to` to `from`. The layout needs legs to start at the left border and end at the right. */
  reversed: boolean;
  labels?: ReturnType<typeof labelsOf>;
}

/** A box that has its size, but no place yet. */
interface Sized extends Size {
  ports: Map<Line, Point>;
  place(at: Rect): void;
}

const MARGIN = 15;
const ORIGIN = { width: 64, height: 22 };

function legsByLevel(lines: Line[]): Map<StateModel, Leg[]> {
  const levels = new Map<StateModel, Leg[]>();
  for (const line of lines) {
    const up = [...line.link.from.ancestors, line.link.from];
    const down = [...line.link.to.ancestors, line.link.to];
    const fork = down.findIndex((state, depth) => state !== up[depth]);
    // Lines to later states keep to the right, and those that lead back to the left.
    const side = line.link.to.index > line.link.from.index && fork < up.length ? "right" : "left";
    let order = 0;
    const cross = (state: StateModel, outward: boolean) => {
      const ends: Pick<Leg, "from" | "to"> = side === "left" ? { from: side, to: state } : { from: state, to: side };
      const level = item(state.ancestors, state.ancestors.length - 1);
      append(levels, level, { line, order: order++, ...ends, reversed: outward === (side === "left") });
    };
    for (const state of up.slice(fork + 1).reverse()) cross(state, true);
    const middle: Leg = { line, order: order++, from: up[fork] ?? "origin", to: item(down, fork), reversed: false };
    append(levels, item(down, fork - 1), { ...middle, labels: labelsOf(line.link.arrows) });
    for (const state of down.slice(fork + 1)) cross(state, false);
  }
  return levels;
}

function levelOf(state: StateModel, children: Sized[], legs: Leg[]): Level & { origin?: number } {
  const nodes: Level["nodes"] = children.map(({ width, height }) => ({ width, height }));
  const origin = legs.some((leg) => leg.from === "origin") ? nodes.push(ORIGIN) - 1 : undefined;
  const endOf = (stop: Stop, line: Line): End => {
    if (stop === "left" || stop === "right") return { node: nodes.push({ width: 0, height: 0, gate: stop }) - 1 };
    if (stop === "origin") return { node: origin ?? 0 };
    const node = state.children.indexOf(stop);
    return { node, port: item(children, node).ports.get(line) };
  };
  const edges = legs.map(({ line, from, to, labels }) => ({
    from: endOf(from, line),
    to: endOf(to, line),
    label: labels && { width: labels.width, height: labels.height },
  }));
  return { nodes, edges, origin, abreast: state.parallel };
}

export async function layOut(model: Model, folded: ReadonlySet<string>): Promise<Layout> {
  await fontsLoaded();
  const { links, listed } = planOf(model, folded);
  const lines = links.map((link): Line => ({ link, points: [], captions: [] }));
  const legsOf = legsByLevel(lines);
  const routes = new Map<Line, { order: number; points: Point[] }[]>();
  const boxes: Box[] = [];
  const origins: Rect[] = [];

  async function size(state: StateModel): Promise<Sized> {
    const contents = contentsOf(model, state, listed.get(state) ?? [], folded.has(state.path));
    if (contents.folded || state.children.length === 0) {
      return { ...contents, ports: new Map(), place: (at) => void boxes.push({ ...contents, ...at, state }) };
    }

    const children = await Promise.all(state.children.map(size));
    const legs = legsOf.get(state) ?? [];
    const level = levelOf(state, children, legs);
    const inside = await arrange(level);
    const width = Math.max(contents.width, inside.width + 2 * MARGIN);
    const corner = { x: (width - inside.width) / 2, y: contents.height + 6 };
    const natural = corner.y + inside.height + MARGIN;

    const ports = new Map<Line, Point>();
    for (const [index, { line, from, to }] of legs.entries()) {
      const { points } = item(inside.edges, index);
      if (from === "left") ports.set(line, { x: 0, y: corner.y + item(points, 0).y });
      if (to === "right") ports.set(line, { x: width, y: corner.y + item(points, points.length - 1).y });
    }

    function place(at: Rect) {
      const shift = <T extends Point>(point: T) => moved(point, moved(at, corner));
      boxes.push({ ...contents, ...at, state });
      for (const [index, child] of children.entries()) {
        const spot = item(inside.nodes, index);
        // Regions that stand side by side are made equally tall.
        const peers =
          state.parallel && legs.length === 0
            ? children.filter((_, peer) => item(inside.nodes, peer).y === spot.y)
            : [];
        child.place({ ...shift(spot), height: Math.max(spot.height, ...peers.map((peer) => peer.height)) });
      }
      if (level.origin !== undefined) origins.push(shift(item(inside.nodes, level.origin)));
      for (const [index, { line, order, reversed, labels }] of legs.entries()) {
        const { points, label } = item(inside.edges, index);
        append(routes, line, { order, points: (reversed ? points.toReversed() : points).map(shift) });
        if (labels && label) line.captions = labels.captions.map((caption) => moved(caption, shift(label)));
      }
    }
    return { width, height: natural, ports, place };
  }

  const root = await size(model.root);
  root.place({ x: 0, y: 0, width: root.width, height: root.height });
  for (const [line, legs] of routes) line.points = legs.sort((a, b) => a.order - b.order).flatMap((leg) => leg.points);
  return { model, width: root.width, height: root.height, boxes, lines, origins };
}
