import type { ChartState } from "./protocol";

// A path cannot be split at its dots, since a name may have some of its own.
const namesByPath = new Map<string, string>();

export function learnNames(states: ChartState[]) {
  for (const { name, path } of states) if (path) namesByPath.set(path, name);
}

export const lastName = (path: string) => namesByPath.get(path) ?? path;

/** Cuts each path in a text down to its last name. */
export const shortenPaths = (text: string) => text.replace(/[^\s,]+/g, lastName);
