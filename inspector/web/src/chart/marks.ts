// Finds where on a chart the notices belong.
import { item, type Model } from "../data/model";
import type { Notice, Place } from "../data/protocol";
import { append } from "./plan";

/** Notices by the index of a state, an arrow or a node. */
export type Marks = Record<"states" | "arrows" | "nodes", Map<number, Notice[]>>;

export const sameLine = (a: Place, b: Place | null | undefined) => a.line === b?.line && a.file === b.file;

const indentOf = ({ source }: Place) => source.search(/\S/);

/** Whether a line is a part's own, or is written further in below it. */
const mayHold = (part: Place, line: Place) =>
  sameLine(part, line) || (part.file === line.file && part.line < line.line && indentOf(part) < indentOf(line));

export function marksOf(model: Model, notices: Notice[], folded: ReadonlySet<string>): Marks {
  const marks: Marks = { states: new Map(), arrows: new Map(), nodes: new Map() };
  const parts = (["states", "arrows", "nodes"] as const).flatMap((kind) =>
    model[kind].map(({ place }, index) => ({ kind, index, place })),
  );
  for (const notice of notices) {
    const { behavior = model.behavior, place } = notice;
    if (behavior !== model.behavior) continue;
    const holders = place ? parts.filter((part) => mayHold(part.place, place)) : [];
    const nearest = holders.reduce((line, part) => Math.max(line, part.place.line), 0);
    const states = model.states.filter(({ path }) => path === notice.state);
    for (const { kind, index } of holders.filter((part) => part.place.line === nearest)) {
      if (kind !== "states") append(marks[kind], index, notice);
      else if (notice.state === undefined) states.push(item(model.states, index));
      // What is folded away cannot show its mark.
      const owner = kind === "arrows" ? item(model.states, item(model.arrows, index).from) : undefined;
      if (owner && [...owner.ancestors, owner].some(({ path }) => folded.has(path))) states.push(owner);
    }
    const boxes = states.map((state) => state.ancestors.find(({ path }) => folded.has(path)) ?? state);
    for (const { index } of new Set(boxes)) append(marks.states, index, notice);
  }
  return marks;
}

export const worstOf = (notices: Notice[]) =>
  (["error", "warning"] as const).find((severity) => notices.some((notice) => notice.severity === severity)) ?? "info";
