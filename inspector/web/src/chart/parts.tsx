// The small things that both boxes and lines carry.
import { showSource } from "../data/actions";
import { formatPlace, formatRate } from "../data/format";
import type { AgentDetail, Notice } from "../data/protocol";
import { Glyph } from "../shell/Icon";
import type { Point } from "./arrange";
import { LINE, type Caption } from "./contents";
import { worstOf, type Marks } from "./marks";
import { causeOf, type IndexedArrow } from "./plan";
import { widthOf } from "./text";

/** All that changes on a chart while its layout stays. */
export interface Activity {
  size: number;
  counts: number[];
  rates: number[];
  agent: AgentDetail | null;
  marks: Marks;
}

const LEAST_RATE = 0.05;

export function rateOf({ rates }: Activity, arrow: IndexedArrow): number {
  const rate = rates[arrow.index] ?? 0;
  return rate < LEAST_RATE ? 0 : rate;
}

/** Of the arrows of a `random` or a `best`, the one that fired leads to an active state. */
export const hasFired = ({ agent }: Activity, { transition, option, to }: IndexedArrow) =>
  !!agent?.tests.some((test) => test.transition === transition && test.verdict === "fired") &&
  (!option || to === null || agent.active.includes(to));

export function NoticeMark({ notices, x, y }: Point & { notices: Notice[] | undefined }) {
  if (!notices) return null;
  const severity = worstOf(notices);
  return (
    <g className={`notice-mark ${severity}`} transform={`translate(${x} ${y})`}>
      <title>{notices.map((notice) => notice.text).join("\n")}</title>
      <circle r={9} />
      <Glyph name={severity} x={0} y={0} size={14} />
    </g>
  );
}

export function CaptionView({
  caption,
  activity,
  kind,
}: {
  caption: Caption;
  activity: Activity;
  kind: "row" | "label";
}) {
  const { arrow, lines, outcome, x, y, width, height } = caption;
  const rate = rateOf(activity, arrow) ? formatRate(rateOf(activity, arrow)) : "";
  const badge = widthOf(rate) + 4;
  return (
    <g
      className={`caption ${kind}${hasFired(activity, arrow) ? " fired" : ""}`}
      transform={`translate(${x} ${y})`}
      onClick={(event) => {
        event.stopPropagation();
        showSource(arrow.place);
      }}
    >
      <title>{`${causeOf(arrow)}\n${formatPlace(arrow.place)}`}</title>
      {kind === "row" ? (
        <>
          <rect x={-4} width={width + 8} height={height} rx={4} />
          <text y={13}>
            {lines[0]} <tspan className="keyword">{outcome}</tspan>
          </text>
          <text className="rate" x={width} y={13} textAnchor="end">
            {rate}
          </text>
        </>
      ) : (
        <>
          <rect width={width} height={height} rx={5} />
          {lines.map((line, index) => (
            <text key={index} x={width / 2} y={15 + index * LINE} textAnchor="middle">
              {line}
            </text>
          ))}
          {rate && (
            <g transform={`translate(${Math.max(width - badge + 5, width / 2 + 4)} -10)`}>
              <rect className="badge" width={badge} height={13} rx={6.5} />
              <text className="rate" x={badge / 2} y={10} textAnchor="middle">
                {rate}
              </text>
            </g>
          )}
        </>
      )}
      <NoticeMark
        notices={activity.marks.arrows.get(arrow.index)}
        x={kind === "row" ? -12 : -2}
        y={kind === "row" ? 9 : 0}
      />
    </g>
  );
}
