import type { Point } from "./arrange";
import type { Line } from "./layout";
import { hasFired, rateOf, type Activity } from "./parts";

const CORNER = 7;

function toward(from: Point, to: Point, most: number): string {
  const share = Math.min(most / (Math.hypot(to.x - from.x, to.y - from.y) || 1), 0.5);
  return `${from.x + (to.x - from.x) * share} ${from.y + (to.y - from.y) * share}`;
}

function roundedPath(points: Point[]): string {
  const steps = points.map((point, index) => {
    const [before, after] = [points[index - 1], points[index + 1]];
    if (!before) return `M${point.x} ${point.y}`;
    if (!after) return `L${toward(point, before, 3)}`;
    return `L${toward(point, before, CORNER)}Q${point.x} ${point.y} ${toward(point, after, CORNER)}`;
  });
  return steps.join("");
}

export function LineView({ line: { link, points }, activity }: { line: Line; activity: Activity }) {
  const [before, tip] = points.slice(-2);
  if (!before || !tip) return null;
  const rate = link.arrows.reduce((sum, arrow) => sum + rateOf(activity, arrow), 0);
  const fired = link.arrows.some((arrow) => hasFired(activity, arrow));
  const pushes = link.arrows.every((arrow) => arrow.kind === "push");
  const angle = (Math.atan2(tip.y - before.y, tip.x - before.x) * 180) / Math.PI;
  return (
    <g className={`line${fired ? " fired" : rate ? " busy" : ""}`}>
      <path
        d={roundedPath(points)}
        strokeWidth={fired ? 2.5 : Math.min(1.2 + 0.4 * Math.log10(1 + rate), 2.6)}
        strokeDasharray={pushes ? "5 3" : undefined}
      />
      <polygon points="0,0 -8,-4 -8,4" transform={`translate(${tip.x} ${tip.y}) rotate(${angle})`} />
    </g>
  );
}
