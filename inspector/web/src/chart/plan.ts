// Decides what the chart shows, before anything has a place: which transitions are lines, and which are rows in a box.
import { oneLine } from "../data/format";
import { item, type Model, type StateModel } from "../data/model";
import type { Arrow, TreeNode } from "../data/protocol";

/** Beyond these, lines are a thicket, and a list is easier to read. */
const MOST_LINES_FROM_A_STATE = 8;
const MOST_LINES = 600;

export interface IndexedArrow extends Arrow {
  index: number;
}

/** All arrows between two boxes. If `from` is around `to`, the line starts at a mark inside it. */
export interface Link {
  from: StateModel;
  to: StateModel;
  arrows: IndexedArrow[];
}

export interface Plan {
  links: Link[];
  listed: Map<StateModel, IndexedArrow[]>;
}

export interface OutlineRow {
  index: number;
  node: TreeNode;
  depth: number;
  /** How many rows above it its parent is. */
  rise: number;
}

export function append<K, V>(map: Map<K, V[]>, key: K, value: V) {
  const list = map.get(key);
  if (list) list.push(value);
  else map.set(key, [value]);
}

export function planOf(model: Model, folded: ReadonlySet<string>): Plan {
  const boxOf = (index: number) => {
    const state = item(model.states, index);
    return state.ancestors.find((outer) => folded.has(outer.path)) ?? state;
  };
  const listed = new Map<StateModel, IndexedArrow[]>();
  const leaving = new Map<StateModel, Map<StateModel, IndexedArrow[]>>();
  for (const [index, plain] of model.arrows.entries()) {
    const arrow = { ...plain, index };
    const from = boxOf(arrow.from);
    const to = arrow.to !== null && (arrow.kind === "to" || arrow.kind === "push") ? boxOf(arrow.to) : from;
    if (to === from || from.ancestors.includes(to)) {
      append(listed, from, arrow);
    } else {
      const targets = leaving.get(from) ?? new Map<StateModel, IndexedArrow[]>();
      leaving.set(from, targets);
      append(targets, to, arrow);
    }
  }

  const links: Link[] = [];
  const total = [...leaving.values()].reduce((sum, targets) => sum + targets.size, 0);
  for (const [from, targets] of leaving) {
    for (const [to, arrows] of targets) {
      if (targets.size <= MOST_LINES_FROM_A_STATE && total <= MOST_LINES) links.push({ from, to, arrows });
      else for (const arrow of arrows) append(listed, from, arrow);
    }
  }
  for (const arrows of listed.values()) arrows.sort((a, b) => a.index - b.index);
  return { links, listed };
}

export function outlineOf(model: Model, state: StateModel): OutlineRow[] {
  const rows: OutlineRow[] = [];
  const visit = (index: number, depth: number, parentRow: number) => {
    const node = item(model.nodes, index);
    const row = rows.push({ index, node, depth, rise: rows.length - parentRow }) - 1;
    for (const child of node.children) visit(child, depth + 1, row);
  };
  if (state.tree !== null) visit(state.tree, 0, 0);
  return rows;
}

/** The settings that change how a node runs, in a word or two each. */
export const flagsOf = ({ settings }: TreeNode) =>
  settings
    .filter(({ key }) => ["needs", "fall_through", "memory", "finally"].includes(key))
    .map(({ key, text }) => (key === "needs" ? `needs ${text}` : key))
    .join(", ");

/** All that is written of a node, and then its status, for a tooltip. */
export const hintOf = ({ kind, label, settings }: TreeNode, status = "") =>
  [`${kind} ${label}`, ...settings.map(({ key, text }) => `${key}: ${text}`), status].filter(Boolean).join("\n");

export const causeOf = ({ cause, option, force, continues }: Arrow) =>
  [oneLine(cause), option && `[${oneLine(option)}]`, force && "(force)", continues && "(continue)"]
    .filter(Boolean)
    .join(" ");

export function outcomeOf(model: Model, { kind, to }: Arrow): string {
  return to !== null && (kind === "to" || kind === "push") ? `${kind} ${item(model.states, to).name}` : kind;
}
