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
  detailed: boolean;
  onFold: (path: string) => void;
}

/** Draws the part of a chart that reaches into the rectangle. */
export const Drawing = memo(function Drawing({
  layout,
  activity,
  picked,
  breakpoints = [],
  detailed,
  onFold,
  ...seen
}: Props) {
  const { model } = layout;
  const inSight = ({ x, y, width, height }: Rect) =>
    x < seen.x + seen.width && x + width > seen.x && y < seen.y + seen.height && y + height > seen.y;
  const breaks = new Set(breakpoints.filter(({ behavior }) => behavior === model.behavior).map(({ state }) => state));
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
          <rect width={width} height={height} rx={height / 2} />
          <text x={width / 2} y={15} textAnchor="middle">
            any state
          </text>
        </g>
      ))}
      {captions.map((caption) => (
        <CaptionView key={caption.arrow.index} caption={caption} activity={activity} kind="label" />
      ))}
    </>
  );
});
