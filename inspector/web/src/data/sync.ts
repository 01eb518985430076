// Keeps the store in step with the source.
import { choose } from "./actions";
import { modelOf, type Model, type Scene } from "./model";
import type { AgentId, Frame, Status } from "./protocol";
import { delay, messageOf } from "./source";
import { current, isMoving, shownTick, source, subscribe, update, type State } from "./store";

const FRAME_MS = 50;
const READOUT_MS = 250;
const HISTORY_MS = 400;
const SEARCH_MS = 1000;
const RETRY_MS = 500;

/** A new `wish` is loaded at once. While time moves, a new `moment` waits for `interval`. */
interface Feed {
  interval(state: State): number;
  wish(state: State): unknown[];
  moment(state: State): unknown[];
  /** Resolves to true if there is more to load. */
  load(state: State, status: Status): Promise<boolean>;
  fail?(reason: string): void;
}

/** Runs a feed with one request at a time. It waits for animation frames, so a hidden page asks for nothing. */
function run(feed: Feed) {
  let loaded = { wish: "", moment: "", at: 0 };
  let busy = false;
  const keysOf = (state: State) => ({
    wish: JSON.stringify(feed.wish(state)),
    moment: JSON.stringify([feed.moment(state), state.status?.revision]),
  });

  async function catchUp() {
    busy = true;
    for (;;) {
      await new Promise(requestAnimationFrame);
      const state = current();
      const { wish, moment } = keysOf(state);
      if (!state.status || state.lost || (wish === loaded.wish && moment === loaded.moment)) break;
      if (wish === loaded.wish && isMoving(state) && performance.now() < loaded.at + feed.interval(state)) continue;
      loaded = { wish, moment, at: performance.now() };
      try {
        if (await feed.load(state, state.status)) loaded.moment = "";
      } catch (error) {
        feed.fail?.(messageOf(error));
        loaded.moment = "";
        await delay(RETRY_MS);
      }
    }
    busy = false;
  }
  subscribe(() => void (busy || catchUp()));
}

const models = new Map<number, Model>();

async function sceneOf(frame: Frame, about: AgentId | undefined): Promise<Scene> {
  const modelled = new Map<number, Model>();
  // The largest crowd is first to pick its colours.
  for (const { chart } of frame.crowds.toSorted((a, b) => b.size - a.size)) {
    modelled.set(chart, models.get(chart) ?? modelOf(await source.chart(chart)));
  }
  for (const [id, model] of modelled) models.set(id, model);
  return {
    ...frame,
    about,
    crowds: frame.crowds.map((crowd) => ({ ...crowd, model: modelled.get(crowd.chart) as Model })),
  };
}

/** Opens the richest behaviour, and chooses an agent where the choice is obvious. */
function welcome({ crowds }: Scene) {
  const crowd = crowds.toSorted((a, b) => b.model.states.length - a.model.states.length || b.size - a.size)[0];
  if (!crowd) return;
  update({ behavior: crowd.behavior, picked: null });
  const { row, generation } = crowd.dots;
  const id = source.only?.[0] ?? (crowd.size === 1 && row.length === 1 ? `${row[0]}.${generation[0]}` : undefined);
  if (id && !current().agent) choose({ id, name: "" });
}

let readoutAt = 0;

const frames: Feed = {
  // Thousands of dots are costly to send and to draw, and no eye follows one of them.
  interval: ({ scene }) => (scene?.crowds.some(({ dots }) => dots.row.length > 1500) ? 2 * FRAME_MS : FRAME_MS),
  wish: ({ agent }) => [agent?.id],
  moment: (state) => [shownTick(state), state.view],
  async load({ cursor, agent, view }, { firstTick }) {
    const tick = cursor === null ? null : Math.max(cursor, firstTick);
    const scene = await sceneOf(await source.frame({ tick, agent: agent?.id ?? null, view }), agent?.id);
    const before = current();
    if (before.agent?.id !== agent?.id) return true;
    const detail = scene.agent;
    const isNew = detail && (detail.id !== before.scene?.about || !before.agent?.name);
    const isDue = isNew || !isMoving(before) || performance.now() > readoutAt + READOUT_MS;
    if (isDue) readoutAt = performance.now();
    update({ scene, stalled: null, ...(isDue && { readout: scene }) });
    if (isNew) {
      update({ agent: { id: detail.id, name: detail.name } });
      if (detail.behavior !== before.behavior) update({ behavior: detail.behavior, picked: null, place: null });
    }
    if (!scene.crowds.some((crowd) => crowd.behavior === current().behavior)) welcome(scene);
    return false;
  },
  fail: (stalled) => update({ stalled }),
};

const matches: Feed = {
  interval: () => SEARCH_MS,
  wish: ({ query, offset }) => [query, offset],
  moment: (state) => [shownTick(state)],
  async load({ cursor, query, offset }) {
    const found = await source.search({ tick: cursor, text: query, offset });
    update(found.agents.length === 0 && offset > 0 ? { offset: 0 } : { matches: found });
    return false;
  },
};

const history: Feed = {
  interval: () => HISTORY_MS,
  wish: ({ agent, zoom }) => [agent?.id, zoom],
  moment: ({ status, zoom }) => [Math.min(status?.tick ?? 0, zoom?.to ?? Infinity)],
  async load({ agent, zoom }, { tick }) {
    if (!agent) return false;
    const found = await source.history({ agent: agent.id, ...(zoom ?? { from: 0, to: tick }) });
    if (current().agent?.id === agent.id) update({ history: found, historyFailure: null });
    return found.partial;
  },
  fail: (historyFailure) => update({ historyFailure }),
};

function receive(status: Status) {
  const before = current().status;
  // Lists that have not changed keep their identity, so that what shows them is not drawn again in every tick.
  const kept = <T>(now: T, earlier: T | undefined) =>
    JSON.stringify(now) === JSON.stringify(earlier) ? (earlier as T) : now;
  const hit = kept(status.hit, before?.hit);
  update({
    lost: null,
    status: {
      ...status,
      hit,
      notices: kept(status.notices, before?.notices),
      breakpoints: kept(status.breakpoints, before?.breakpoints),
    },
  });
  if (hit && hit !== before?.hit) {
    choose(hit.agent);
    update({ cursor: null, replaying: false, tab: "why" });
  }
}

export function keepInStep() {
  for (const feed of [frames, matches, history]) run(feed);
  subscribe(() => {
    const state = current();
    if (state.readout !== state.scene && !isMoving(state)) update({ readout: state.scene });
  });
  source.watch(receive, (lost) => update({ lost, replaying: false }));
}
