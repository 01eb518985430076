// Finds where on a chart the notices belong.
import type { Model } from "../data/model";
import type { Notice, Place } from "../data/protocol";
import { append } from "./plan";

/** Notices by the index of a state, an arrow or a node. */
export type Marks = Record<"states" | "arrows" | "nodes", Map<number, Notice[]>>;

export const sameLine = (a: Place, b: Place | null | undefined) => a.line === b?.line && a.file === b.file;

export function marksOf(model: Model, notices: Notice[], folded: ReadonlySet<string>): Marks {
  const marks: Marks = { states: new Map(), arrows: new Map(), nodes: new Map() };
  for (const notice of notices) {
    if (notice.behavior !== undefined && notice.behavior !== model.behavior) continue;
    for (const part of ["arrows", "nodes"] as const) {
      model[part].forEach(({ place }, index) => sameLine(place, notice.place) && append(marks[part], index, notice));
    }
    const state = model.states.find(({ path, place }) =>
      notice.state === undefined ? sameLine(place, notice.place) : path === notice.state,
    );
    if (state) append(marks.states, (state.ancestors.find(({ path }) => folded.has(path)) ?? state).index, notice);
  }
  return marks;
}

export const worstOf = (notices: Notice[]) =>
  (["error", "warning"] as const).find((severity) => notices.some((notice) => notice.severity === severity)) ?? "info";
