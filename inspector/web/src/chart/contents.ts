// Measures what is written in a box and on a line.
import { oneLine } from "../data/format";
import type { Model, StateModel } from "../data/model";
import type { Rect, Size } from "./arrange";
import { causeOf, flagsOf, outcomeOf, outlineOf, type IndexedArrow, type OutlineRow } from "./plan";
import { clip, NAME_FONT, widthOf, wrap } from "./text";

export const HEADER = 30;
export const ROW = 18;
export const LINE = 14;
export const INDENT = 12;
export const PADDING = 12;
/** Where a name starts, after the swatch or the chevron. */
export const NAME_X = 26;

const COUNT_WIDTH = 56;
const RATE_WIDTH = 46;
const FOLDED_WIDTH = 150;
const ROWS_IN_A_COLUMN = 12;
const MOST_COLUMNS = 3;
const LABEL_GAP = 11;

/** A transition in writing, as a row in a box or as a label on a line. */
export interface Caption extends Rect {
  arrow: IndexedArrow;
  lines: string[];
  outcome: string;
}

export interface NodeRow extends OutlineRow {
  y: number;
  label: string;
  flags: string;
}

export interface Contents extends Size {
  name: string;
  nameWidth: number;
  traits: string;
  foldable: boolean;
  folded: boolean;
  captions: Caption[];
  nodes: NodeRow[];
}

const widest = (widths: number[]) => widths.reduce((a, b) => Math.max(a, b), 0);

function traitsOf(state: StateModel, kinds: string[]): string {
  const { parent, parallel, history, final, interruptible, defer, pseudo } = state;
  const traits = [
    parent === null && kinds.length > 0 && clip(`is also ${kinds.join(", ")}`, 60),
    parallel && "parallel",
    history && (history === "deep" ? "deep history" : "history"),
    pseudo && !history && "history",
    final && (final === "failure" ? "final: failure" : "final"),
    !interruptible && "uninterruptible",
    defer.length > 0 && clip(`defers ${defer.join(" ")}`, 40),
  ];
  return traits.filter(Boolean).join(", ");
}

export const isFoldable = (state: StateModel, rows = 0) =>
  state.parent !== null && (state.children.length > 0 || state.tree !== null || rows > ROWS_IN_A_COLUMN / 2);

/** All of a box but the states inside it. */
export function contentsOf(model: Model, state: StateModel, arrows: IndexedArrow[], fold: boolean): Contents {
  const name = clip(state.name, 40);
  const nameWidth = widthOf(name, NAME_FONT);
  const traits = traitsOf(state, model.kinds);
  const foldable = isFoldable(state, arrows.length);
  const folded = foldable && fold;
  const width = NAME_X + nameWidth + (traits ? widthOf(traits) + 8 : 0) + (foldable ? 14 : 0) + COUNT_WIDTH;
  const header = { name, nameWidth, traits, foldable, folded };
  if (folded) return { ...header, width: Math.max(width, FOLDED_WIDTH), height: HEADER + ROW, captions: [], nodes: [] };

  const texts = arrows.map((arrow) => ({
    arrow,
    lines: [clip(causeOf(arrow), 44)],
    outcome: clip(outcomeOf(model, arrow), 28),
  }));
  const column = widest(texts.map(({ lines, outcome }) => widthOf(`${lines[0]} ${outcome}`))) + RATE_WIDTH;
  const columns = Math.min(Math.ceil(arrows.length / ROWS_IN_A_COLUMN), MOST_COLUMNS);
  const rows = columns && Math.ceil(arrows.length / columns);
  const captions = texts.map((text, index) => ({
    ...text,
    x: PADDING + Math.floor(index / rows) * (column + PADDING),
    y: HEADER + 2 + (index % rows) * ROW,
    width: column,
    height: ROW,
  }));

  const nodes = outlineOf(model, state).map((row, index) => ({
    ...row,
    y: HEADER + 2 + (rows + index) * ROW,
    label: clip(oneLine(row.node.label), Math.max(34 - 2 * row.depth, 16)),
    flags: flagsOf(row.node),
  }));
  const outline = widest(
    nodes.map(
      ({ depth, node, label, flags }) => depth * INDENT + widthOf(`${node.kind} ${label}${flags && ` ${flags}`}`),
    ),
  );
  const lines = rows + nodes.length;
  return {
    ...header,
    width: Math.max(width, columns * (column + PADDING) + PADDING, outline + NAME_X + PADDING),
    height: HEADER + (lines && lines * ROW + 8),
    captions,
    nodes,
  };
}

/** The labels of one line, stacked. */
export function labelsOf(arrows: IndexedArrow[]): Size & { captions: Caption[] } {
  const texts = arrows.map((arrow) => ({
    arrow,
    lines: wrap(arrow.kind === "push" ? `${causeOf(arrow)} (push)` : causeOf(arrow), 32, 4),
  }));
  const width = widest(texts.flatMap(({ lines }) => lines.map((line) => widthOf(line)))) + 14;
  let y = 0;
  const captions = texts.map((text) => {
    const caption = { ...text, outcome: "", x: 0, y, width, height: text.lines.length * LINE + 8 };
    y += caption.height + LABEL_GAP;
    return caption;
  });
  return { width, height: y - LABEL_GAP, captions };
}
