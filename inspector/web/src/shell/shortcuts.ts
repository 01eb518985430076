import { useEffect, useRef } from "react";

import type { IconName } from "./Icon";

export interface Shortcut {
  group: "Time" | "Chart" | "Agents" | "Page";
  /** As `KeyboardEvent.key` has it, with letters in upper case. */
  key: string;
  label: string;
  icon?: IconName;
}

const TABLE = {
  play: { group: "Time", key: "Space", label: "Play or pause", icon: "play" },
  back: { group: "Time", key: "ArrowLeft", label: "One tick back", icon: "left" },
  forward: { group: "Time", key: "ArrowRight", label: "One tick forward", icon: "right" },
  leapBack: { group: "Time", key: "Shift+ArrowLeft", label: "Ten ticks back" },
  leapForward: { group: "Time", key: "Shift+ArrowRight", label: "Ten ticks forward" },
  earlier: { group: "Time", key: "[", label: "Previous change of state", icon: "earlier" },
  later: { group: "Time", key: "]", label: "Next change of state", icon: "later" },
  start: { group: "Time", key: "Home", label: "First tick", icon: "start" },
  end: { group: "Time", key: "End", label: "Latest tick", icon: "end" },
  wholeTime: { group: "Time", key: "A", label: "Show all ticks", icon: "span" },
  fit: { group: "Chart", key: "F", label: "Fit the chart", icon: "fit" },
  locate: { group: "Chart", key: "L", label: "Locate the active states", icon: "target" },
  unfold: { group: "Chart", key: "E", label: "Unfold all states", icon: "unfold" },
  fold: { group: "Chart", key: "C", label: "Fold all states", icon: "fold" },
  breakpoint: { group: "Chart", key: "B", label: "Break on the selected state" },
  behavior: { group: "Chart", key: "N", label: "Next behaviour" },
  search: { group: "Agents", key: "/", label: "Search" },
  nextAgent: { group: "Agents", key: "J", label: "Next agent in the list" },
  previousAgent: { group: "Agents", key: "K", label: "Previous agent in the list" },
  follow: { group: "Agents", key: "G", label: "Keep the agent in the centre", icon: "target" },
  wholeWorld: { group: "Agents", key: "W", label: "Fit the world", icon: "fit" },
  release: { group: "Agents", key: "X", label: "Let go of the agent", icon: "close" },
  why: { group: "Page", key: "1", label: "Why" },
  source: { group: "Page", key: "2", label: "Source" },
  controls: { group: "Page", key: "3", label: "Controls" },
  wide: { group: "Page", key: "M", label: "Give the chart the whole width", icon: "wide" },
  theme: { group: "Page", key: "T", label: "Light or dark theme", icon: "theme" },
  dismiss: { group: "Page", key: "Escape", label: "Dismiss or deselect" },
  help: { group: "Page", key: "?", label: "Keyboard shortcuts", icon: "keys" },
} satisfies Record<string, Shortcut>;

export type Action = keyof typeof TABLE;
export const SHORTCUTS: Record<Action, Shortcut> = TABLE;

export const keyName = (key: string) =>
  key.replace("ArrowLeft", "←").replace("ArrowRight", "→").replace("Escape", "Esc");

/** The key as the table spells it, unless it is meant for the browser or for the control that has the focus. */
function keyOf({ key, target, shiftKey, ctrlKey, altKey, metaKey }: KeyboardEvent): string | null {
  // Many keyboards need AltGr or Option for a bracket.
  if (metaKey || ((ctrlKey || altKey) && !(altKey && "[]".includes(key)))) return null;
  const within = (selector: string) => target instanceof Element && target.closest(selector) !== null;
  if (within("dialog, select, input:not([type=range], [type=checkbox])")) return null;
  if (key === " ") return within("button, summary, [type=checkbox]") ? null : "Space";
  if (key.length === 1) return key.toUpperCase();
  if (within("[type=range], [role=separator]")) return null;
  return shiftKey ? `Shift+${key}` : key;
}

export function useShortcut(action: Action, handler: () => unknown) {
  const latest = useRef(handler);
  useEffect(() => void (latest.current = handler));
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      if (keyOf(event) !== SHORTCUTS[action].key) return;
      event.preventDefault();
      latest.current();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [action]);
}
