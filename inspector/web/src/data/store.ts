import { useSyncExternalStore } from "react";

import { exported } from "./exported";
import type { Scene } from "./model";
import type { AgentRef, Export, History, Matches, Place, Status } from "./protocol";
import { server } from "./server";

export interface Span {
  from: number;
  to: number;
}

export interface State {
  status: Status | null;
  /** Why the connection is lost. */
  lost: string | null;
  /** Why the latest request for a frame failed. */
  stalled: string | null;
  /** Why the user's latest wish was not met. */
  refusal: string | null;
  scene: Scene | null;
  /** The scene again, but changing slowly enough for its numbers to be read. */
  readout: Scene | null;
  history: History | null;
  /** Why there is none. */
  historyFailure: string | null;
  matches: Matches | null;

  /** The tick on show, or null to keep up with the latest. */
  cursor: number | null;
  /** Whether the cursor moves on by itself. */
  replaying: boolean;
  replaySpeed: number;
  /** The ticks that the timeline is zoomed in on. */
  zoom: Span | null;
  agent: AgentRef | null;
  /** Whose chart is on show. */
  behavior: string | null;
  /** The path of the state that is selected on that chart. */
  picked: string | null;
  /** The line that the source tab shows. */
  place: Place | null;
  tab: "why" | "controls" | "source";
  query: string;
  offset: number;
  /** The box that the world is zoomed in on, as the protocol spells it. */
  view: string | null;
}

const embedded = document.getElementById("formic-export")?.textContent;
export const source = embedded ? exported(JSON.parse(embedded) as Export) : server;

let state: State = {
  status: null,
  lost: null,
  stalled: null,
  refusal: null,
  scene: null,
  readout: null,
  history: null,
  historyFailure: null,
  matches: null,
  cursor: null,
  replaying: false,
  replaySpeed: 1,
  zoom: null,
  agent: null,
  behavior: null,
  picked: null,
  place: null,
  tab: "why",
  query: "",
  offset: 0,
  view: null,
};
const listeners = new Set<() => void>();

export const current = () => state;

export function update(change: Partial<State>) {
  state = { ...state, ...change };
  for (const listener of listeners) listener();
}

export function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

/** `select` must give a part of the state or a plain value, not a new object. */
export const useStore = <T>(select: (state: State) => T) => useSyncExternalStore(subscribe, () => select(state));

export const shownTick = ({ cursor, status }: State) => cursor ?? status?.tick ?? 0;

export const isMoving = ({ replaying, status, lost }: State) =>
  replaying || (!lost && !!status?.live && !status.paused);

/** Whether the scene is still that of another tick. In a large world, going back takes a while. */
export const isSeeking = (state: State) =>
  !source.only && !state.lost && !isMoving(state) && !!state.scene && state.scene.tick !== shownTick(state);

/** Commands act on the present, so they are offered only while that is on show. */
export const canCommand = ({ status, lost, cursor }: State) => !!status?.live && !lost && cursor === null;

export const secondsPerTick = ({ status }: State) => (status && status.time > 0 ? status.time / status.tick : 1 / 60);

export const shownCrowd = ({ readout, behavior }: State) =>
  readout?.crowds.find((crowd) => crowd.behavior === behavior);
