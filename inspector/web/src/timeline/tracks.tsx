// The rows of the timeline. They are drawn again only when the history or the scale changes.
import { memo } from "react";

import { clip } from "../chart/text";
import { colorOf } from "../data/colors";
import { formatFloat } from "../data/format";
import { lastName } from "../data/names";
import type { History, Mark } from "../data/protocol";
import { Glyph } from "../shell/Icon";
import { roundStep } from "../world/draw";
import { xOf, type Scale } from "./scale";

const LANE = 20;
const PLOT = 26;
const MOST_LANES = 8;
const LETTER = 6;

export const Ruler = memo(function Ruler({ secondsPerTick, ...scale }: Scale & { secondsPerTick: number }) {
  const least = Math.max(((scale.to - scale.from) * secondsPerTick * 70) / Math.max(scale.width, 1), secondsPerTick);
  const unit = least > 30 ? { seconds: 60, name: "min" } : { seconds: 1, name: "s" };
  const step = roundStep(least / unit.seconds);
  const ticks = (step * unit.seconds) / secondsPerTick;
  const marks = [];
  for (let count = Math.ceil(scale.from / ticks); xOf(scale, count * ticks) < scale.width - 30; ++count)
    marks.push(count);
  return (
    <svg height={LANE}>
      {marks.map((count) => (
        <g key={count} transform={`translate(${Math.round(xOf(scale, count * ticks))} 0)`}>
          <rect y={6} width={1} height={LANE - 6} />
          <text x={4} y={14}>
            {formatFloat(count * step, 6)} {unit.name}
          </text>
        </g>
      ))}
    </svg>
  );
});

interface Band {
  path: string;
  left: number;
  right: number;
}

/** One lane for each state that is active at once. A stay of under a pixel is widened, at the cost of what follows. */
function lanesOf({ bands, to }: History, scale: Scale): Band[][] {
  const lanes: Band[][] = [];
  for (const [index, { tick, states }] of bands.entries()) {
    const left = Math.max(xOf(scale, tick), 0);
    const right = Math.min(xOf(scale, bands[index + 1]?.tick ?? to + 1), scale.width);
    if (right < left) continue;
    states.slice(0, MOST_LANES).forEach((path, number) => {
      const lane = (lanes[number] ??= []);
      const last = lane.at(-1);
      if (last && right <= last.right) return;
      if (last?.path === path && left <= last.right) last.right = right;
      else
        lane.push({ path, left: Math.max(left, last?.right ?? 0), right: Math.max(right, (last?.right ?? left) + 1) });
    });
  }
  return lanes;
}

export const Bands = memo(function Bands({ history, ...scale }: Scale & { history: History }) {
  const lanes = lanesOf(history, scale);
  return (
    <svg height={Math.max(lanes.length, 1) * LANE + 4}>
      {lanes.flatMap((lane, number) =>
        lane.map(({ path, left, right }, index) => {
          const width = right - left > 4 ? right - left - 1 : right - left;
          return (
            <g
              key={`${number} ${index}`}
              className="band"
              data-state={path}
              transform={`translate(${left} ${number * LANE + 3})`}
            >
              <title>{path}</title>
              <rect className="wash" width={width} height={LANE - 2} rx={2} fill={colorOf(path)} />
              <rect y={LANE - 5} width={width} height={3} fill={colorOf(path)} />
              {width > 30 && (
                <svg width={width - 1}>
                  <text x={4} y={11.5}>
                    {clip(lastName(path), Math.floor(width / LETTER))}
                  </text>
                </svg>
              )}
            </g>
          );
        }),
      )}
    </svg>
  );
});

export const MARK_ICONS = {
  transition: "right",
  received: "received",
  sent: "sent",
  emitted: "sent",
  logged: "idle",
  fault: "error",
} as const;

export const Messages = memo(function Messages({ history, ...scale }: Scale & { history: History }) {
  // Marks that would overlap share one sign.
  const groups: { x: number; first: Mark; marks: Mark[] }[] = [];
  for (const mark of history.marks) {
    if (mark.kind === "transition" || mark.tick < scale.from || mark.tick > scale.to) continue;
    const [x, last] = [xOf(scale, mark.tick), groups.at(-1)];
    if (last && x - last.x < 7 && mark.kind !== "fault") last.marks.push(mark);
    else groups.push({ x, first: mark, marks: [mark] });
  }
  return (
    <svg height={LANE}>
      {groups.map(({ x, first, marks }, index) => {
        const room = Math.floor(((groups[index + 1]?.x ?? scale.width) - x - 16) / LETTER);
        return (
          <g key={index} className={`mark ${first.kind}`}>
            <title>
              {marks
                .slice(0, 12)
                .map(({ tick, kind, text }) => `tick ${tick}: ${kind} ${text}`)
                .join("\n")}
            </title>
            <rect x={x - 4} width={8} height={LANE} />
            <Glyph name={MARK_ICONS[first.kind]} x={x} y={LANE / 2} size={12} />
            {room > 4 && (
              <text x={x + 8} y={14}>
                {clip(first.text, room)}
              </text>
            )}
          </g>
        );
      })}
    </svg>
  );
});

export function rangeOf(values: (number | null)[]) {
  const known = values.filter((value) => value !== null);
  return { low: Math.min(...known), high: Math.max(...known) };
}

export const Plot = memo(function Plot({
  ticks,
  values,
  ...scale
}: Scale & { ticks: number[]; values: (number | null)[] }) {
  const { low, high } = rangeOf(values);
  const steps = values.map((value, index) => {
    if (value === null) return "";
    const y = PLOT - 4 - ((value - low) / (high - low || 1)) * (PLOT - 8);
    return `${typeof values[index - 1] === "number" ? "L" : "M"}${xOf(scale, ticks[index] ?? 0).toFixed(1)} ${y.toFixed(1)}`;
  });
  return (
    <svg height={PLOT}>
      <title>{`from ${formatFloat(low)} to ${formatFloat(high)}`}</title>
      <path className="plot" d={steps.join("")} />
    </svg>
  );
});
