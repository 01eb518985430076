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
  nodes: (Size & { gate?: "left" | "right" })[];
  edges: { from: End; to: End; label?: Size }[];
  /** Whether the nodes belong side by side, as regions do. */
  abreast?: boolean;
}

export interface Arrangement extends Size {
  /** A node may have grown taller, to make room for its lines. */
  nodes: Rect[];
  edges: { points: Point[]; label?: Point }[];
}

type Direction = "RIGHT" | "DOWN";

const GAP = 20;
/** The shape that the chart's panel usually has. */
const ASPECT = 1.45;
const PORT_GAP = 12;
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

export const moved = <T extends Point>(point: T, by: Point): T => ({ ...point, x: point.x + by.x, y: point.y + by.y });

async function layered({ nodes, edges }: Level, direction: Direction): Promise<Arrangement> {
  if (edges.length === 0 && nodes.length === 1)
    return { ...item(nodes, 0), nodes: [{ ...item(nodes, 0), x: 0, y: 0 }], edges: [] };
  const ends = edges.flatMap(({ from, to }) => [from, to]);
  const children = nodes.map(({ width, height, gate }, index): ElkNode => {
    const own = ends.filter(({ node }) => node === index);
    const node = { id: `n${index}`, width, height };
    if (gate)
      return {
        ...node,
        layoutOptions: { "elk.layered.layering.layerConstraint": gate === "left" ? "FIRST_SEPARATE" : "LAST_SEPARATE" },
      };
    if (own.some((end) => end.port))
      return { ...node, ports: [], layoutOptions: { "elk.portConstraints": "FIXED_POS" } };
    return direction === "DOWN" ? node : { ...node, height: Math.max(height, own.length * PORT_GAP) };
  });
  const attach = ({ node, port }: End, id: string, leaving: boolean) => {
    const { id: whole, ports, width = 0 } = item(children, node);
    if (!ports) return whole;
    // Once one port of a node is fixed, all must be. Lines that end at the node itself do so beside its name.
    const at = port ?? { x: leaving ? width : 0, y: 10 + (ports.length % 3) * 8 };
    ports.push({ id, ...at, width: 0, height: 0, layoutOptions: { "elk.port.side": at.x === 0 ? "WEST" : "EAST" } });
    return id;
  };
  const solved = await solve({
    id: "level",
    children,
    edges: edges.map(({ from, to, label }, index) => ({
      id: `e${index}`,
      sources: [attach(from, `s${index}`, true)],
      targets: [attach(to, `t${index}`, false)],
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
    nodes: (solved.children ?? []).map(({ width = 0, height = 0, ...at }) => ({ ...pointOf(at), width, height })),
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
function shelve(parts: Size[], abreast = false): Size & { places: Point[] } {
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
  const compact = smallest(
    [2.5, 2, 1.7, 1.5, 1.3, 1.2, 1.1, 1.05, 1, 0.95, 0.9, 0.8, 0.7].map((factor) => within(ideal * factor)),
  );
  const row = within(Infinity);
  return abreast && bulk(row) < 1.4 * bulk(compact) ? row : compact;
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
  const { width, height, places } = shelve(parts, level.abreast);
  const whole: Arrangement = { width, height, nodes: [], edges: [] };
  for (const [index, part] of parts.entries()) {
    const shift = <T extends Point>(point: T) => moved(point, item(places, index));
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
  const down = await arrangeIslands(level, "DOWN");
  // Lines to ports run down the sides of their nodes.
  if (level.edges.some(({ from, to }) => from.port ?? to.port)) return down;
  return smallest([down, await arrangeIslands(level, "RIGHT")]);
}
