import type { Span } from "../data/store";

/** A span of ticks across a width in pixels. */
export interface Scale extends Span {
  width: number;
}

export const xOf = ({ from, to, width }: Scale, tick: number) => ((tick - from) / (to - from)) * width;

export const tickAt = ({ from, to, width }: Scale, x: number) => from + (x / width) * (to - from);
