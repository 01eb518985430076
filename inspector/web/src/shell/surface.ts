import { useEffect, useLayoutEffect, useRef, useState, type MouseEvent, type PointerEvent } from "react";

import type { Point } from "../chart/arrange";

interface Gestures {
  onDrag?: (by: Point, at: Point) => void;
  onZoom?: (factor: number, at: Point) => void;
  /** A sideways turn of the wheel. Without this, it zooms too. */
  onSlide?: (by: number) => void;
}

/** A press that moves less than this is a click. */
const SLACK = 3;

export function pointIn(element: Element, { clientX, clientY }: { clientX: number; clientY: number }): Point {
  const { left, top } = element.getBoundingClientRect();
  return { x: clientX - left, y: clientY - top };
}

/** An element that knows its size, and can be dragged and zoomed. */
export function useSurface<T extends HTMLElement>(gestures: Gestures) {
  const ref = useRef<T>(null);
  const [size, setSize] = useState({ width: 0, height: 0 });
  const press = useRef<{ at: Point; dragged: boolean }>(null);
  const latest = useRef(gestures);
  useEffect(() => void (latest.current = gestures));

  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return undefined;
    const observer = new ResizeObserver(() => setSize({ width: element.clientWidth, height: element.clientHeight }));
    observer.observe(element);
    // React's own wheel listeners are passive, and so cannot keep the page from zooming.
    const onWheel = (event: WheelEvent) => {
      const { onZoom, onSlide } = latest.current;
      if (!onZoom) return;
      event.preventDefault();
      const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
      const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
      if (sideways && onSlide) onSlide((event.deltaX || event.deltaY) * pixels);
      else onZoom(Math.exp(-event.deltaY * pixels * (event.ctrlKey ? 0.006 : 0.002)), pointIn(element, event));
    };
    element.addEventListener("wheel", onWheel, { passive: false });
    return () => {
      observer.disconnect();
      element.removeEventListener("wheel", onWheel);
    };
  }, []);

  const handlers = {
    onPointerDown(event: PointerEvent<T>) {
      press.current = { at: { x: event.clientX, y: event.clientY }, dragged: false };
    },
    onPointerMove(event: PointerEvent<T>) {
      if (!press.current || event.buttons === 0) return;
      const by = { x: event.clientX - press.current.at.x, y: event.clientY - press.current.at.y };
      if (!press.current.dragged && Math.hypot(by.x, by.y) < SLACK) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      press.current = { at: { x: event.clientX, y: event.clientY }, dragged: true };
      gestures.onDrag?.(by, pointIn(event.currentTarget, event));
    },
    onClickCapture(event: MouseEvent<T>) {
      if (press.current?.dragged) event.stopPropagation();
      press.current = null;
    },
  };
  return { ref, size, handlers };
}
