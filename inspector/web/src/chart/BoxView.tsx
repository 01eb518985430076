import type { CSSProperties } from "react";

import { showSource } from "../data/actions";
import { colorOf } from "../data/colors";
import { formatShort, oneLine, plural } from "../data/format";
import { innermost, isInnermost, item, type Model, type StateModel } from "../data/model";
import type { AgentDetail } from "../data/protocol";
import { update } from "../data/store";
import { Glyph } from "../shell/Icon";
import { HEADER, INDENT, NAME_X, ROW, type NodeRow } from "./contents";
import type { Box } from "./layout";
import { CaptionView, NoticeMark, type Activity } from "./parts";
import { hintOf, outlineOf } from "./plan";
import { clip } from "./text";

function NodeView({ row, width, activity }: { row: NodeRow; width: number; activity: Activity }) {
  const { index, node, depth, rise, label, flags, y } = row;
  const status = activity.agent?.nodes.find((entry) => entry.node === index)?.status;
  const x = 15 + depth * INDENT;
  return (
    <g
      className={`node ${status ?? "idle"}`}
      transform={`translate(0 ${y})`}
      onClick={(event) => {
        event.stopPropagation();
        showSource(node.place);
      }}
    >
      <title>{hintOf(node, status)}</title>
      <rect x={5} width={width - 10} height={ROW} rx={4} />
      {depth > 0 && <path className="branch" d={`M${x - INDENT} ${15 - rise * ROW}V9h${INDENT - 6}`} />}
      <Glyph name={status ?? "idle"} x={x} y={9} size={12} />
      <text x={x + 10} y={13}>
        <tspan className="keyword">{node.kind}</tspan> {label}
        {flags && <tspan className="flags"> {flags}</tspan>}
      </text>
      <NoticeMark notices={activity.marks.nodes.get(index)} x={0} y={9} />
    </g>
  );
}

const countInside = (state: StateModel): number =>
  state.children.reduce((sum, child) => sum + 1 + countInside(child), 0);

/** What a folded box hides: what the agent does in there, or else how much it is. */
function summaryOf(model: Model, state: StateModel, agent: AgentDetail | null): string {
  const outline = outlineOf(model, state);
  const running = outline.findLast(({ index }) =>
    agent?.nodes.some(({ node, status }) => node === index && (status === "running" || status === "waiting")),
  );
  if (running) return `${running.node.kind} ${oneLine(running.node.label)}`;
  const active = innermost(model, agent?.active ?? []).filter((inner) => inner.ancestors.includes(state));
  if (active.length > 0) return active.map((inner) => inner.name).join(", ");
  if (outline.length > 0) return `tree of ${plural(outline.length, "node")}`;
  if (state.children.length > 0) return plural(countInside(state), "state");
  return plural(model.arrows.filter((arrow) => arrow.from === state.index).length, "transition");
}

interface Props {
  model: Model;
  box: Box;
  activity: Activity;
  picked: boolean;
  breaks: boolean;
  /** False when the chart is too far away for small print. */
  detailed: boolean;
  onFold: (path: string) => void;
}

export function BoxView({ model, box, activity, picked, breaks, detailed, onFold }: Props) {
  const { state, x, y, width, height } = box;
  const { agent } = activity;
  const parent = state.parent === null ? null : item(model.states, state.parent);
  const count = activity.counts[state.index] ?? 0;
  const colored = isInnermost(state) && !!parent;
  const active = !!agent?.active.includes(state.index);
  const suspended = !active && !!agent?.stack.some((frame) => frame.states.includes(state.index));
  const initial = !parent?.parallel && state.ancestors.some((outer) => outer.initial.includes(state.index));
  const classes = [
    "box",
    !parent ? "root" : colored || box.folded ? "leaf" : "group",
    parent?.parallel && "region",
    active && "active",
    suspended && "suspended",
    !detailed && "far",
    colored && count > 0 && "occupied",
  ];
  const nameX = NAME_X + (box.foldable && colored ? 14 : 0) - (box.foldable || colored ? 0 : 14);

  return (
    <g
      className={classes.filter(Boolean).join(" ")}
      transform={`translate(${x} ${y})`}
      style={{ "--own": colored ? colorOf(state.name) : "var(--accent)" } as CSSProperties}
      data-state={state.path}
      onClick={(event) => {
        event.stopPropagation();
        update({ picked: state.path, place: state.place });
      }}
      onDoubleClick={() => box.foldable && onFold(state.path)}
    >
      {picked && <rect className="halo" x={-4} y={-4} width={width + 8} height={height + 8} rx={11} />}
      <rect className="body" width={width} height={height} rx={7} />
      {detailed && (
        <>
          {state.final && <rect className="ring" x={2.5} y={2.5} width={width - 5} height={height - 5} rx={5} />}
          {initial && (
            <path
              className="initial"
              d="M-11 -7a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0 -5 0M-8 -6.5L0 1.5m-4.5 -.5L0 1.5l-.5 -4.5"
            />
          )}
          {colored && <circle className="swatch" cx={nameX - 11} cy={15} r={4.5} />}
          <text className="name" x={nameX} y={19.5}>
            {box.name}
            {box.name !== state.name && <title>{state.name}</title>}
          </text>
          {(colored || box.folded) && count > 0 && (
            <>
              <rect className="trough" x={9} y={HEADER - 5} width={width - 18} height={2} />
              <rect
                className="share"
                x={9}
                y={HEADER - 5}
                width={Math.max(((width - 18) * count) / activity.size, 2)}
                height={2}
              />
            </>
          )}
          {box.foldable && (
            <g
              className="fold"
              role="button"
              aria-label={`${box.folded ? "Unfold" : "Fold"} ${state.name}`}
              onClick={(event) => {
                event.stopPropagation();
                onFold(state.path);
              }}
              onDoubleClick={(event) => event.stopPropagation()}
            >
              <rect x={4} y={5} width={20} height={20} rx={4} />
              <Glyph name={box.folded ? "right" : "down"} x={14} y={15} size={13} />
            </g>
          )}
          {box.traits && (
            <text className="traits" x={nameX + box.nameWidth + 8} y={19.5}>
              {box.traits}
            </text>
          )}
          {!state.pseudo && (
            <text className={count ? "count" : "count none"} x={width - 10} y={19.5} textAnchor="end">
              {formatShort(count)}
            </text>
          )}
          {box.folded && (
            <text className="summary" x={12} y={HEADER + 10}>
              {clip(summaryOf(model, state, agent), Math.floor((width - 20) / 6.6))}
            </text>
          )}
          {box.captions.map((caption) => (
            <CaptionView key={caption.arrow.index} caption={caption} activity={activity} kind="row" />
          ))}
          {box.nodes.map((row) => (
            <NodeView key={row.index} row={row} width={width} activity={activity} />
          ))}
        </>
      )}
      {suspended && !agent?.stack.some((frame) => frame.states.includes(state.parent ?? -1)) && (
        <g className="tag" transform="translate(22 -7)">
          <rect width={68} height={14} rx={7} />
          <text x={34} y={10.5} textAnchor="middle">
            suspended
          </text>
        </g>
      )}
      {breaks && (
        <circle className="breakpoint" cx={width - 22} cy={-1} r={5}>
          <title>Breakpoint</title>
        </circle>
      )}
      <NoticeMark notices={activity.marks.states.get(state.index)} x={width - 1} y={0} />
    </g>
  );
}
