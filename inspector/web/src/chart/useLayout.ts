import { useCallback, useEffect, useMemo, useState } from "react";

import type { Model } from "../data/model";
import { messageOf } from "../data/source";
import { update } from "../data/store";
import { layOut, type Layout } from "./layout";

/** A chart with more states and tree nodes than this starts folded. */
const MOST_PARTS_UNFOLDED = 40;

export const allFolded = (model: Model) => new Set(model.states.slice(1).map((state) => state.path));

function foldedAtFirst(model: Model): Set<string> {
  if (model.states.length + model.nodes.length <= MOST_PARTS_UNFOLDED) return new Set();
  // Folding the only state of a level would hide everything.
  let level = model.root.children;
  while (level.length === 1 && level[0]?.children.length) level = level[0].children;
  return new Set(level.map((state) => state.path));
}

/** The latest layout of a chart, and its folded states. These are kept by path, and so across reloads. */
export function useLayout(model: Model) {
  const [choices, setChoices] = useState(new Map<string, ReadonlySet<string>>());
  const [laid, setLaid] = useState<{ layout: Layout; folded: ReadonlySet<string> }>();
  const initial = useMemo(() => foldedAtFirst(model), [model]);
  const folded = choices.get(model.behavior) ?? initial;

  useEffect(() => {
    let wanted = true;
    layOut(model, folded).then(
      (layout) => wanted && setLaid({ layout, folded }),
      (error) => update({ refusal: `The chart could not be laid out: ${messageOf(error)}` }),
    );
    return () => void (wanted = false);
  }, [model, folded]);

  const setFolded = useCallback(
    (paths: ReadonlySet<string>) => setChoices((before) => new Map(before).set(model.behavior, paths)),
    [model.behavior],
  );
  return { layout: laid?.layout, settled: laid?.folded === folded && laid.layout.model === model, folded, setFolded };
}
