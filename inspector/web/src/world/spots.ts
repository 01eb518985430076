// Where the agents of a scene are, in the units of the world.
import type { Point } from "../chart/arrange";
import type { ModelledCrowd, Scene } from "../data/model";
import type { AgentId, History } from "../data/protocol";

export interface Layer {
  crowd: ModelledCrowd;
  shape: number;
  x: number[];
  y: number[];
}

export interface Bounds {
  left: number;
  bottom: number;
  right: number;
  top: number;
}

export const hasPositions = (scene: Scene) =>
  scene.crowds.some(({ model, size }) => model.position !== null && size > 0);

export const idAt = ({ crowd: { dots } }: Layer, index: number): AgentId =>
  `${dots.row[index]}.${dots.generation[index]}`;

/** The largest crowd comes first, to be drawn underneath. In a world without positions, agents stand in rows. */
export function layersOf(scene: Scene): Layer[] {
  const layers = scene.crowds.map((crowd, shape) => ({ crowd, shape, x: crowd.dots.x, y: crowd.dots.y }));
  if (!hasPositions(scene)) {
    const columns = Math.ceil(Math.sqrt(layers.reduce((sum, { crowd }) => sum + crowd.dots.row.length, 0)));
    let top = 0;
    for (const layer of layers) {
      const { row } = layer.crowd.dots;
      layer.x = row.map((_, index) => index % columns);
      layer.y = row.map((_, index) => top - Math.floor(index / columns));
      top -= Math.ceil(row.length / columns);
    }
  }
  return layers.sort((a, b) => b.crowd.size - a.crowd.size);
}

const LEAST_EXTENT = 6;

/** Bounds around all agents. They stay as they were while those fit well, so that the picture does not breathe. */
export function boundsOf(layers: Layer[], before: Bounds | null): Bounds | null {
  const xs = layers.flatMap((layer) => layer.x);
  const ys = layers.flatMap((layer) => layer.y);
  if (xs.length === 0) return before;
  const [left, right, bottom, top] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const extent = Math.max(right - left, top - bottom, LEAST_EXTENT);
  const inside = before && left >= before.left && right <= before.right && bottom >= before.bottom && top <= before.top;
  if (inside && extent > (before.right - before.left) / 3) return before;
  const [x, y, reach] = [(left + right) / 2, (bottom + top) / 2, extent * 0.58];
  return { left: x - reach, right: x + reach, bottom: y - reach, top: y + reach };
}

export function agentSpot(scene: Scene, layers: Layer[]): Point | null {
  const { agent } = scene;
  if (!agent) return null;
  if (agent.position) return { x: agent.position[0], y: agent.position[1] };
  const layer = layers.find(({ crowd }) => crowd.behavior === agent.behavior);
  const index = layer?.x.findIndex((_, index) => idAt(layer, index) === agent.id) ?? -1;
  const [x, y] = [layer?.x[index], layer?.y[index]];
  return x === undefined || y === undefined ? null : { x, y };
}

const TRAIL_TICKS = 120;

/** Where the chosen agent has been of late. */
export function trailOf({ agent, crowds }: Scene, history: History | null): Point[] {
  const position = crowds.find((crowd) => crowd.behavior === agent?.behavior)?.model.position;
  if (!agent || !history || !position) return [];
  const part = (name: string) => history.plots.find((plot) => plot.name === `${position}.${name}`)?.values;
  const [xs, ys] = [part("x"), part("z") ?? part("y")];
  return history.ticks.flatMap((tick, index) => {
    const [x, y] = [xs?.[index], ys?.[index]];
    const recent = tick <= agent.tick && tick > agent.tick - TRAIL_TICKS;
    return recent && typeof x === "number" && typeof y === "number" ? [{ x, y }] : [];
  });
}
