// What the user can do, from whichever panel or key.
import type { AgentRef, Command, Place } from "./protocol";
import { messageOf } from "./source";
import { current, isMoving, secondsPerTick, shownTick, source, update } from "./store";

let lastCommand: Promise<unknown> = Promise.resolve();

/** Sends commands in order. Resolves to whether this one was accepted; a refusal is shown. */
export function command(wish: Command): Promise<boolean> {
  const accepted = lastCommand
    .then(() => source.command(wish))
    .then(() => null, messageOf)
    .then((refusal) => {
      update({ refusal });
      return refusal === null;
    });
  lastCommand = accepted;
  return accepted;
}

export function choose(agent: AgentRef | null) {
  if (agent && source.only && !source.only.includes(agent.id)) {
    update({ refusal: "This export tells only about the agents in the list." });
  } else if (agent?.id !== current().agent?.id) {
    update({ agent, history: null, historyFailure: null, refusal: null });
  }
}

export const showSource = (place: Place) => update({ place, tab: "source" });

export const search = (query: string) => update({ query, offset: 0 });

function moveCursor(tick: number) {
  const { status, zoom } = current();
  if (!status) return;
  const cursor = Math.min(Math.max(Math.round(tick), status.firstTick), status.tick);
  const shift = zoom ? Math.min(cursor - zoom.from, 0) + Math.max(cursor - zoom.to, 0) : 0;
  update({
    cursor: cursor === status.tick ? null : cursor,
    zoom: zoom && shift ? { from: zoom.from + shift, to: zoom.to + shift } : zoom,
  });
}

function pause() {
  const { status } = current();
  update({ replaying: false });
  if (status?.live && !status.paused) {
    update({ status: { ...status, paused: true } });
    void command({ do: "pause" });
  }
}

/** Looking at the past pauses a live world, or the timeline would slide away under the pointer. */
export function seek(tick: number) {
  pause();
  moveCursor(tick);
}

export function step(ticks: number) {
  const state = current();
  if (ticks > 0 && state.cursor === null && state.status?.live) {
    for (let done = 0; done < ticks; ++done) void command({ do: "step" });
  } else {
    seek(shownTick(state) + ticks);
  }
}

/** Goes to the chosen agent's next or previous change of state. */
export function skip(direction: 1 | -1) {
  const now = shownTick(current());
  const ticks = current().history?.bands.map((band) => band.tick) ?? [];
  const tick = direction > 0 ? ticks.find((tick) => tick > now) : ticks.findLast((tick) => tick < now);
  if (tick !== undefined) seek(tick);
}

let replays = 0;

/** Moves the cursor in real time. At the present, a live world takes over. */
async function replay(from: number) {
  const mine = ++replays;
  update({ cursor: from, replaying: true });
  let tick = from;
  let before = performance.now();
  for (;;) {
    const now = await new Promise<number>(requestAnimationFrame);
    const state = current();
    if (!state.replaying || mine !== replays) return;
    // The cap keeps the place while the page is hidden.
    const seconds = Math.min(Math.max(now - before, 0) / 1000, 0.25);
    tick += (seconds * state.replaySpeed) / secondsPerTick(state);
    before = now;
    moveCursor(tick);
    if (current().cursor === null) break;
  }
  update({ replaying: false });
  if (current().status?.live) void command({ do: "resume" });
}

export function playOrPause() {
  const state = current();
  if (isMoving(state)) pause();
  else if (state.cursor !== null) void replay(state.cursor);
  else if (state.status?.live) void command({ do: "resume" });
  else if (state.status) void replay(state.status.firstTick);
}
