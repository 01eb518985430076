import { useCallback, useEffect, useMemo, useRef, useState } from "react";

import { clamp } from "../data/format";
import { innermost, type ModelledCrowd } from "../data/model";
import { update, useStore } from "../data/store";
import { useSurface } from "../shell/surface";
import { Tool } from "../shell/Tool";
import type { Rect, Size } from "./arrange";
import { Drawing } from "./Drawing";
import { marksOf } from "./marks";
import { allFolded, useLayout } from "./useLayout";

/** The point of the chart at the top left corner of the panel, and the zoom. */
interface Camera {
  x: number;
  y: number;
  scale: number;
}

const MARGIN = 12;
const LARGEST_FIT = 1.25;
const SMALLEST_READABLE = 0.75;
const SMALLEST_DETAILED = 0.33;
/** What is drawn changes only when the camera has moved this far. */
const TILE = 400;

function framing(rect: Rect, panel: Size, largest = LARGEST_FIT): Camera {
  const scale = clamp(
    Math.min((panel.width - 2 * MARGIN) / rect.width, (panel.height - 2 * MARGIN) / rect.height),
    0.02,
    largest,
  );
  return {
    x: rect.x + (rect.width - panel.width / scale) / 2,
    y: rect.y + (rect.height - panel.height / scale) / 2,
    scale,
  };
}

function around(rects: Rect[]): Rect {
  const [x, y] = [Math.min(...rects.map((rect) => rect.x)), Math.min(...rects.map((rect) => rect.y))];
  const width = Math.max(...rects.map((rect) => rect.x + rect.width)) - x;
  return { x, y, width, height: Math.max(...rects.map((rect) => rect.y + rect.height)) - y };
}

export function ChartView({ crowd }: { crowd: ModelledCrowd }) {
  const { layout, settled, folded, setFolded } = useLayout(crowd.model);
  const model = layout?.model ?? crowd.model;
  const agent = useStore(({ readout }) => (readout?.agent?.chart === model.id ? readout.agent : null));
  const notices = useStore(({ status }) => status?.notices);
  const breakpoints = useStore(({ status }) => status?.breakpoints);
  const hit = useStore(({ status }) => status?.hit);
  const picked = useStore((state) => state.picked);

  const marks = useMemo(() => marksOf(model, notices ?? [], folded), [model, notices, folded]);
  const activity = useMemo(() => {
    // While a reloaded chart is being laid out, the crowd's numbers do not fit the one on show.
    const { size, counts, rates } = crowd.model === model ? crowd : { size: 0, counts: [], rates: [] };
    return { size, counts, rates, agent, marks };
  }, [crowd, model, agent, marks]);

  // Until the user moves the camera, it shows the whole chart.
  const [moved, setMoved] = useState<Camera | null>(null);
  const { ref, size, handlers } = useSurface<HTMLDivElement>({
    onDrag: (by) =>
      setMoved((now) => ({ ...(now ??= whole), x: now.x - by.x / now.scale, y: now.y - by.y / now.scale })),
    onZoom: (factor, at) =>
      setMoved((now) => {
        now ??= whole;
        const scale = clamp(now.scale * factor, Math.min(whole.scale, 0.2), 3);
        return { x: now.x + at.x / now.scale - at.x / scale, y: now.y + at.y / now.scale - at.y / scale, scale };
      }),
  });
  const whole: Camera = framing({ x: 0, y: 0, width: layout?.width ?? 1, height: layout?.height ?? 1 }, size);
  const camera = moved ?? whole;

  // The paths of the states to bring into view, once they are laid out.
  const [sought, setSought] = useState<string[] | null>(null);
  if (sought && settled && layout) {
    const boxes = layout.boxes.filter((box) => sought.includes(box.state.path));
    setMoved(whole.scale >= SMALLEST_READABLE || boxes.length === 0 ? null : framing(around(boxes), size, 0.9));
    setSought(null);
  }

  function locate(withTrees: boolean) {
    const states = innermost(model, agent?.active ?? []);
    const open = states
      .flatMap((state) => (withTrees ? [...state.ancestors, state] : state.ancestors))
      .map(({ path }) => path);
    if (open.some((path) => folded.has(path))) setFolded(new Set([...folded].filter((path) => !open.includes(path))));
    // The state two levels up shows where the agent can go next.
    setSought(states.map((state) => (state.ancestors.slice(1).slice(-2)[0] ?? state).path));
  }

  // The camera goes to a newly chosen agent, and to one that has hit a breakpoint.
  const located = useRef<unknown[]>([]);
  useEffect(() => {
    const occasion = [agent?.id, hit ?? located.current[1]];
    if (agent && occasion.some((part, index) => part !== located.current[index]) && (!hit || agent.tick >= hit.tick)) {
      located.current = occasion;
      locate(false);
    }
  });

  const onFold = useCallback(
    (path: string) => {
      const next = new Set(folded);
      if (!next.delete(path)) next.add(path);
      setFolded(next);
      setSought([path]);
    },
    [folded, setFolded],
  );
  function fit(paths = folded) {
    setFolded(paths);
    setMoved(null);
    setSought(null);
  }

  const tiles = (length: number) => (Math.ceil(length / camera.scale / TILE) + 2) * TILE;
  return (
    <div className="chart">
      <div className="surface" ref={ref} {...handlers}>
        <svg
          role="img"
          aria-label={`Chart of ${model.behavior}`}
          aria-busy={!settled}
          onClick={() => update({ picked: null })}
        >
          {layout && (
            <g transform={`scale(${camera.scale}) translate(${-camera.x} ${-camera.y})`}>
              <Drawing
                {...{ layout, activity, picked, breakpoints, onFold }}

                landmarkSize={camera.scale < SMALLEST_DETAILED ? Math.round(12 / camera.scale) : 0}
                x={Math.floor(camera.x / TILE - 0.1) * TILE}
                y={Math.floor(camera.y / TILE - 0.1) * TILE}
                width={tiles(size.width)}
                height={tiles(size.height)}
              />
            </g>
          )}
        </svg>
        {!layout && <p className="empty">Laying out the chart…</p>}
      </div>
      <div className="tools">
        <Tool action="locate" disabled={!agent} onUse={() => locate(true)} />
        <Tool action="unfold" onUse={() => fit(new Set())} />
        <Tool action="fold" onUse={() => fit(allFolded(model))} />
        <Tool action="fit" onUse={() => fit()} />
      </div>
    </div>
  );
}
