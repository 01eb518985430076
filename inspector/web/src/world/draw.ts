import type { Point, Size } from "../chart/arrange";
import { hueOf } from "../data/colors";
import { clamp, formatFloat } from "../data/format";
import { shapeOf } from "./shapes";
import type { Layer } from "./spots";

/** The point of the world in the middle of the map, and the pixels to a unit. */
export interface Camera extends Point {
  scale: number;
}

export interface Picture {
  size: Size;
  camera: Camera;
  layers: Layer[];
  grid: boolean;
  chosen: Point | null;
  trail: Point[];
}

export const toScreen = ({ size, camera }: Picture, x: number, y: number): Point => ({
  x: size.width / 2 + (x - camera.x) * camera.scale,
  y: size.height / 2 - (y - camera.y) * camera.scale,
});

/** The least of 1, 2, 5, 10 and so on that is at least `least`. */
export function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

function drawGrid(pen: CanvasRenderingContext2D, picture: Picture, color: (name: string) => string) {
  const { width, height } = picture.size;
  const step = roundStep(40 / picture.camera.scale);
  const pixels = step * picture.camera.scale;
  const origin = toScreen(picture, 0, 0);
  pen.fillStyle = color("--grid");
  for (let x = origin.x % pixels; x < width; x += pixels) pen.fillRect(Math.round(x), 0, 1, height);
  for (let y = origin.y % pixels; y < height; y += pixels) pen.fillRect(0, Math.round(y), width, 1);
  pen.fillStyle = color("--muted");
  pen.fillRect(8, height - 9, pixels, 1);
  pen.font = "10px Inter, sans-serif";
  pen.fillText(formatFloat(step), 8, height - 13);
}

/** The dots of a larger crowd are too small to have a shape, and squares take a fifth of the time. */
const MOST_SHAPED = 1500;

const stamps = new Map<string, HTMLCanvasElement>();

function stampOf(shape: number, radius: number, fill: string, rim: string): HTMLCanvasElement {
  const key = [shape, radius, fill, rim].join();
  const known = stamps.get(key);
  if (known) return known;
  const stamp = document.createElement("canvas");
  stamp.width = stamp.height = 2 * Math.ceil(radius * 1.3 + 1);
  const pen = stamp.getContext("2d");
  if (pen) {
    const path = new Path2D(shapeOf(shape));
    pen.setTransform(radius, 0, 0, radius, stamp.width / 2, stamp.height / 2);
    Object.assign(pen, { fillStyle: fill, strokeStyle: rim, lineWidth: 2 / radius });
    if (radius > 3) pen.stroke(path);
    pen.fill(path);
  }
  stamps.set(key, stamp);
  return stamp;
}

export function draw(canvas: HTMLCanvasElement, picture: Picture) {
  const { size, layers, chosen, trail } = picture;
  const pen = canvas.getContext("2d");
  if (!pen || size.width === 0 || size.height === 0) return;
  const style = getComputedStyle(canvas);
  const color = (name: string) => style.getPropertyValue(name);
  const ratio = devicePixelRatio;
  const [width, height] = [Math.round(size.width * ratio), Math.round(size.height * ratio)];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  pen.setTransform(ratio, 0, 0, ratio, 0, 0);
  pen.clearRect(0, 0, size.width, size.height);
  if (picture.grid) drawGrid(pen, picture, color);

  pen.resetTransform();
  for (const { crowd, shape, x, y } of layers) {
    const radius = Math.round(2 * ratio * clamp(Math.sqrt((size.width * size.height) / x.length) / 4, 1.3, 5)) / 2;
    const colors: string[] = [];
    const byState: HTMLCanvasElement[] = [];
    const side = Math.round(1.5 * radius);
    crowd.dots.state.slice(0, x.length).forEach((state, index) => {
      const fill = (colors[state] ??= color(hueOf(crowd.model.states[state]?.name ?? "")));
      const at = toScreen(picture, x[index] ?? 0, y[index] ?? 0);
      const corner = (middle: number, length: number) => Math.round(middle * ratio - length / 2);
      if (x.length > MOST_SHAPED) {
        pen.fillStyle = fill;
        pen.fillRect(corner(at.x, side), corner(at.y, side), side, side);
      } else {
        const stamp = (byState[state] ??= stampOf(shape, radius, fill, color("--canvas")));
        pen.drawImage(stamp, corner(at.x, stamp.width), corner(at.y, stamp.height));
      }
    });
  }

  if (!chosen) return;
  pen.setTransform(ratio, 0, 0, ratio, 0, 0);
  const [path, ring] = [new Path2D(), new Path2D()];
  for (const { x, y } of [...trail, chosen].map((point) => toScreen(picture, point.x, point.y))) path.lineTo(x, y);
  const centre = toScreen(picture, chosen.x, chosen.y);
  ring.arc(centre.x, centre.y, 9, 0, 2 * Math.PI);
  for (const [line, name, lineWidth] of [
    [path, "--text", 1],
    [ring, "--canvas", 5],
    [ring, "--text", 2],
  ] as const) {
    Object.assign(pen, { strokeStyle: color(name), lineWidth, lineJoin: "round" });
    pen.stroke(line);
  }
}
