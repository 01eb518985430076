import { paint } from "./colors";
import { learnNames } from "./names";
import type { AgentId, Chart, ChartState, Crowd, Frame } from "./protocol";

/** A state with its relatives at hand. */
export interface StateModel extends ChartState {
  index: number;
  children: StateModel[];
  /** From the root down to its parent. */
  ancestors: StateModel[];
}

export interface Model extends Omit<Chart, "states"> {
  root: StateModel;
  states: StateModel[];
}

export interface ModelledCrowd extends Crowd {
  model: Model;
}

/** A frame whose charts have arrived. */
export interface Scene extends Omit<Frame, "crowds"> {
  crowds: ModelledCrowd[];
  /** The agent that was asked for, alive or not. */
  about: AgentId | undefined;
}

/** An item that the protocol promises to be there. */
export function item<T>(list: readonly T[], index: number): T {
  const found = list[index];
  if (found === undefined) throw new Error(`The data refers to item ${index} of ${list.length}.`);
  return found;
}

export const isInnermost = (state: StateModel) => !state.pseudo && (state.children.length === 0 || state.tree !== null);

export function modelOf(chart: Chart): Model {
  const states: StateModel[] = [];
  for (const [index, plain] of chart.states.entries()) {
    const parent = plain.parent === null ? null : item(states, plain.parent);
    const state: StateModel = {
      ...plain,
      name: parent ? plain.name : chart.behavior,
      index,
      children: [],
      ancestors: parent ? [...parent.ancestors, parent] : [],
    };
    parent?.children.push(state);
    states.push(state);
  }
  learnNames(states);
  paint(
    states
      .slice(1)
      .filter(isInnermost)
      .map((state) => state.name),
  );
  return { ...chart, root: item(states, 0), states };
}

/** The active states that have no active state inside them. */
export const innermost = (model: Model, active: number[]) =>
  active
    .map((index) => item(model.states, index))
    .filter((state) => !state.children.some((child) => active.includes(child.index)));
