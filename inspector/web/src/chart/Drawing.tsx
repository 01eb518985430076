import { memo } from "react";

import type { Breakpoint } from "../data/protocol";
import type { Rect } from "./arrange";
import { BoxView } from "./BoxView";
import type { Layout } from "./layout";
import { LineView } from "./LineView";
import { CaptionView, type Activity } from "./parts";

interface Props extends Rect {
  layout: Layout;
  activity: Activity;
  picked: string | null;
  breakpoints: Breakpoint[] | undefined;
  /** From afar there is no small print, and the outermost states have their names in this size. Otherwise it is 0. */
  landmarkSize: number;
  onFold: (path: string) => void;
}

/** Draws the part of a chart that reaches into the rectangle. */
export const Drawing = memo(function Drawing({
  layout,
  activity,
  picked,
  breakpoints = [],
  landmarkSize,
  onFold,
  ...seen
}: Props) {
  const { model } = layout;
  const detailed = landmarkSize === 0;
  const inSight = ({ x, y, width, height }: Rect) =>
    x < seen.x + seen.width && x + width > seen.x && y < seen.y + seen.height && y + height > seen.y;
  const breaks = new Set(breakpoints.filter(({ behavior }) => behavior === model.behavior).map(({ state }) => state));
  const landmarks = detailed ? [] : layout.boxes.filter((box) => box.state.parent === 0 && inSight(box));
  const captions = detailed ? layout.lines.flatMap((line) => line.captions).filter(inSight) : [];
  return (
    <>
      {layout.boxes.filter(inSight).map((box) => (
        <BoxView
          key={box.state.index}
          {...{ model, box, activity, detailed, onFold }}
          picked={picked === box.state.path}
          breaks={breaks.has(box.state.path)}
        />
      ))}
      {layout.lines.map((line, index) => (
        <LineView key={index} line={line} activity={activity} />
      ))}
      {layout.origins.map(({ x, y, width, height }, index) => (
        <g key={index} className="origin" transform={`translate(${x} ${y})`}>
          <title>These transitions belong to the state around them, so they leave any state inside it.</title>
          <rect width={width} height={height} rx={11} />
          <text x={width / 2} y={height / 2 + 4} textAnchor="middle">
            any state
          </text>
        </g>
      ))}
      {captions.map((caption) => (
        <CaptionView key={caption.arrow.index} caption={caption} activity={activity} kind="label" />
      ))}
      {landmarks.map(({ state, name, x, y, width, height }) => (
        <text
          key={state.index}
          className="landmark"
          x={x + width / 2}
          y={y + Math.min(1.1 * landmarkSize, 0.75 * height)}
          textAnchor="middle"
          style={{
            fontSize: Math.min(landmarkSize, (1.6 * width) / name.length, height),
            strokeWidth: landmarkSize / 3,
          }}
        >
          {name}
        </text>
      ))}
    </>
  );
});
