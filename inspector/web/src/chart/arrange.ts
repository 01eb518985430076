// Places the boxes and lines of one level of a chart.
import ELK, { type ElkNode } from "elkjs/lib/elk-api";
import workerSource from "elkjs/lib/elk-worker.min.js?raw";

import { item } from "../data/model";

export interface Point {
  x: number;
  y: number;
}
export interface Size {
  width: number;
  height: number;
}
export type Rect = Point & Size;

/** A node of the level. `port` is where on its left or right side a line goes on inside it. */
export interface End {
  node: number;
  port?: Point;
}

export interface Level {
  /** A gate is where a line crosses the border of the level. */
  nodes: (Size & { gate?: "in" | "out" })[];
  edges: { from: End; to: End; label?: Size }[];
}

export interface Arrangement extends Size {
  nodes: Point[];
  edges: { points: Point[]; label?: Point }[];
}

type Direction = "RIGHT" | "DOWN";

const GAP = 20;
/** The shape that the chart's panel usually has. */
const ASPECT = 1.4;
const MOST_REMEMBERED = 500;

const elk = new ELK({
  workerFactory: () => new Worker(URL.createObjectURL(new Blob([workerSource], { type: "text/javascript" }))),
});

// Copies of a machine are laid out once, and folding a state lays out only the levels around it.
const remembered = new Map<string, Promise<ElkNode>>();

function solve(graph: ElkNode): Promise<ElkNode> {
  const key = JSON.stringify(graph);
  if (remembered.size > MOST_REMEMBERED) remembered.clear();
  const solution = remembered.get(key) ?? elk.layout(graph);
  remembered.set(key, solution);
  return solution;
}

const pointOf = ({ x = 0, y = 0 }: Partial<Point>) => ({ x, y });

export const moved = (point: Point, by: Point) => ({ x: point.x + by.x, y: point.y + by.y });

async function layered({ nodes, edges }: Level, direction: Direction): Promise<Arrangement> {
  if (edges.length === 0 && nodes.length === 1) return { ...item(nodes, 0), nodes: [{ x: 0, y: 0 }], edges: [] };
  const children = nodes.map(({ width, height, gate }, index): ElkNode => {
    const layoutOptions = gate && {
      "elk.layered.layering.layerConstraint": gate === "in" ? "FIRST_SEPARATE" : "LAST_SEPARATE",
    };
    return { id: `n${index}`, width, height, layoutOptions, ports: [] };
  });
  const attach = ({ node, port }: End, id: string, side: string) => {
    const child = item(children, node);
    if (!port) return child.id;
    child.layoutOptions = { "elk.portConstraints": "FIXED_POS" };
    child.ports?.push({ id, ...port, width: 0, height: 0, layoutOptions: { "elk.port.side": side } });
    return id;
  };
  const solved = await solve({
    id: "level",
    children,
    edges: edges.map(({ from, to, label }, index) => ({
      id: `e${index}`,
      sources: [attach(from, `s${index}`, "EAST")],
      targets: [attach(to, `t${index}`, "WEST")],
      labels: label && [{ ...label, text: "label", layoutOptions: { "elk.edgeLabels.inline": "true" } }],
    })),
    layoutOptions: {
      "elk.algorithm": "layered",
      "elk.direction": direction,
      "elk.padding": "[top=0,left=0,bottom=0,right=0]",
      "elk.separateConnectedComponents": "false",
      "elk.spacing.nodeNode": `${GAP}`,
      "elk.spacing.edgeNode": "14",
      "elk.spacing.edgeEdge": "14",
      "elk.layered.spacing.nodeNodeBetweenLayers": "18",
      "elk.layered.spacing.edgeNodeBetweenLayers": "14",
      "elk.layered.spacing.edgeEdgeBetweenLayers": "8",
      "elk.layered.cycleBreaking.strategy": "DEPTH_FIRST",
      "elk.layered.nodePlacement.strategy": edges.length < 60 ? "NETWORK_SIMPLEX" : "BRANDES_KOEPF",
    },
  });
  return {
    width: solved.width ?? 0,
    height: solved.height ?? 0,
    nodes: (solved.children ?? []).map(pointOf),
    edges: (solved.edges ?? []).map(({ sections = [], labels }) => ({
      points: sections.flatMap(({ startPoint, bendPoints = [], endPoint }) => [startPoint, ...bendPoints, endPoint]),
      label: labels?.[0] && pointOf(labels[0]),
    })),
  };
}

/** How far one must zoom out to see it all. */
const bulk = ({ width, height }: Size) => Math.max(width / ASPECT, height);

const smallest = <T extends Size>(options: T[]) =>
  options.reduce((best, next) => (bulk(next) < bulk(best) ? next : best));

/** Sets parts in rows, in their order, like words in a paragraph. */
function shelve(parts: Size[]): Size & { places: Point[] } {
  const within = (limit: number) => {
    const shelf = { width: 0, height: 0, places: [] as Point[] };
    let at = { x: 0, y: 0 };
    for (const { width, height } of parts) {
      if (at.x > 0 && at.x + width > limit) at = { x: 0, y: shelf.height + GAP };
      shelf.places.push(at);
      shelf.width = Math.max(shelf.width, at.x + width);
      shelf.height = Math.max(shelf.height, at.y + height);
      at = { x: at.x + width + GAP, y: at.y };
    }
    return shelf;
  };
  const ideal = Math.sqrt(ASPECT * parts.reduce((area, part) => area + (part.width + GAP) * (part.height + GAP), 0));
  return smallest([2.5, 2, 1.7, 1.5, 1.3, 1.2, 1.1, 1, 0.9, 0.7].map((factor) => within(ideal * factor)));
}

/** The sets of nodes that lines join. */
function islandsOf({ nodes, edges }: Level): number[][] {
  const islands = nodes.map((_, index) => [index]);
  for (const { from, to } of edges) {
    const [kept, merged] = [item(islands, from.node), item(islands, to.node)];
    if (kept === merged) continue;
    kept.push(...merged);
    for (const node of merged) islands[node] = kept;
  }
  return [...new Set(islands)].map((island) => island.sort((a, b) => a - b));
}

async function arrangeIslands(level: Level, direction: Direction): Promise<Arrangement> {
  const parts = await Promise.all(
    islandsOf(level).map(async (island) => {
      const local = (end: End) => ({ ...end, node: island.indexOf(end.node) });
      const own = [...level.edges.entries()].filter(([, edge]) => island.includes(edge.from.node));
      const nodes = island.map((node) => item(level.nodes, node));
      const edges = own.map(([, edge]) => ({ ...edge, from: local(edge.from), to: local(edge.to) }));
      return { island, own, ...(await layered({ nodes, edges }, direction)) };
    }),
  );
  const { width, height, places } = shelve(parts);
  const whole: Arrangement = { width, height, nodes: [], edges: [] };
  for (const [index, part] of parts.entries()) {
    const shift = (point: Point) => moved(point, item(places, index));
    part.island.forEach((node, local) => (whole.nodes[node] = shift(item(part.nodes, local))));
    part.own.forEach(([edge], local) => {
      const { points, label } = item(part.edges, local);
      whole.edges[edge] = { points: points.map(shift), label: label && shift(label) };
    });
  }
  return whole;
}

export async function arrange(level: Level): Promise<Arrangement> {
  // Gates must be at the far left and right, with nothing beside them.
  if (level.nodes.some((node) => node.gate)) return layered(level, "RIGHT");
  return smallest(await Promise.all([arrangeIslands(level, "DOWN"), arrangeIslands(level, "RIGHT")]));
}
