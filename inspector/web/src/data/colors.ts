import { lastName } from "./names";

// The theme defines --hue-0 to --hue-7, after Okabe and Ito's palette for colour-blind readers.
const HUES = 8;

// States of one name share a hue in all behaviours, and keep it across reloads.
const hues = new Map<string, number>();

/** Gives each new name the hue that is rarest among these names, and then among all. */
export function paint(names: string[]) {
  const uses = new Array<number>(HUES).fill(0);
  const count = (hue: number | undefined, weight: number) => {
    if (hue !== undefined) uses[hue] = (uses[hue] ?? 0) + weight;
  };
  const distinct = [...new Set(names)];
  const nearby = hues.size + 1;
  for (const hue of hues.values()) count(hue, 1);
  for (const name of distinct) count(hues.get(name), nearby);
  for (const name of distinct.filter((name) => !hues.has(name))) {
    hues.set(name, uses.indexOf(Math.min(...uses)));
    count(hues.get(name), nearby);
  }
}

/** The CSS property that holds the colour of a state, given its name or its path. */
export function hueOf(state: string): string {
  const hue = hues.get(state) ?? hues.get(lastName(state));
  return hue === undefined ? "--faint" : `--hue-${hue}`;
}

export const colorOf = (state: string) => `var(${hueOf(state)})`;
