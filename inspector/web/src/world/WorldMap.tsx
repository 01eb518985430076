import { useEffect, useMemo, useRef, useState, type MouseEvent } from "react";

import { choose } from "../data/actions";
import { clamp } from "../data/format";
import type { Scene } from "../data/model";
import { current, update, useStore } from "../data/store";
import { pointIn, useSurface } from "../shell/surface";
import { Tool } from "../shell/Tool";
import { draw, toScreen, type Camera, type Picture } from "./draw";
import { agentSpot, boundsOf, hasPositions, idAt, layersOf, trailOf, type Bounds } from "./spots";

/** How many pixels from an agent a click may land. */
const REACH = 14;

function agentAt(picture: Picture, event: MouseEvent) {
  const at = pointIn(event.currentTarget, event);
  let nearest: { id: string; distance: number } | undefined;
  for (const layer of picture.layers) {
    for (const [index, x] of layer.x.entries()) {
      const dot = toScreen(picture, x, layer.y[index] ?? 0);
      // Agents of a small crowd are drawn larger, and on top.
      const distance = Math.hypot(dot.x - at.x, dot.y - at.y) - (layer.x.length < 50 ? 5 : 0);
      if (distance <= (nearest?.distance ?? REACH)) nearest = { id: idAt(layer, index), distance };
    }
  }
  return nearest?.id;
}

export function WorldMap({ scene }: { scene: Scene }) {
  const history = useStore((state) => state.history);
  const canvas = useRef<HTMLCanvasElement>(null);
  const bounds = useRef<Bounds>(null);
  // Until the user moves the camera, it shows all agents.
  const [moved, setMoved] = useState<Camera | null>(null);
  const [following, setFollowing] = useState(true);

  const { ref, size, handlers } = useSurface<HTMLDivElement>({
    onDrag(by) {
      setMoved({ ...camera, x: camera.x - by.x / camera.scale, y: camera.y + by.y / camera.scale });
      setFollowing(false);
    },
    onZoom(factor, at) {
      const scale = clamp(camera.scale * factor, 1e-6, 1e5);
      const shift = 1 / camera.scale - 1 / scale;
      setMoved({
        x: camera.x + (at.x - size.width / 2) * shift,
        y: camera.y - (at.y - size.height / 2) * shift,
        scale,
      });
    },
  });

  const layers = useMemo(() => layersOf(scene), [scene]);
  const all = (moved ? null : boundsOf(layers, bounds.current)) ??
    bounds.current ?? { left: -1, right: 1, bottom: -1, top: 1 };
  const chosen = agentSpot(scene, layers);
  const camera: Camera = moved
    ? { ...moved, ...(following && chosen) }
    : {
        x: (all.left + all.right) / 2,
        y: (all.bottom + all.top) / 2,
        scale: Math.max(Math.min(size.width, size.height), 1) / (all.right - all.left),
      };
  const grid = hasPositions(scene);
  const picture = { size, camera, layers, grid, chosen, trail: trailOf(scene, history) };

  useEffect(() => {
    bounds.current = all;
    // A change of theme draws the whole page again, and so this too.
    if (canvas.current) draw(canvas.current, picture);
    const [across, up] = [(size.width * 0.6) / camera.scale, (size.height * 0.6) / camera.scale];
    const view = moved && grid ? [camera.x - across, camera.y - up, camera.x + across, camera.y + up].join() : null;
    if (view !== current().view) update({ view });
  });

  return (
    <div className="map">
      <div
        className="surface"
        ref={ref}
        {...handlers}
        onClick={(event) => {
          const id = agentAt(picture, event);
          if (id) choose({ id, name: "" });
        }}
      >
        <canvas ref={canvas} role="img" aria-label="Agents, coloured by state" />
      </div>
      <div className="tools">
        <Tool
          action="follow"
          disabled={!chosen}
          pressed={following && !!moved && !!chosen}
          onUse={() => {
            setFollowing(!following || !moved);
            setMoved(moved ? camera : { ...camera, scale: camera.scale * 2.5 });
          }}
        />
        <Tool
          action="wholeWorld"
          onUse={() => {
            setMoved(null);
            setFollowing(true);
          }}
        />
      </div>
    </div>
  );
}
