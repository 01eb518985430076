import { useState } from "react";

/** State that outlasts the page, where the browser allows that. */
export function useSetting<T extends string | number>(name: string, initial: T) {
  const key = `formic.${name}`;
  const [value, setValue] = useState(() => {
    try {
      const stored: unknown = JSON.parse(localStorage.getItem(key) ?? "null");
      return typeof stored === typeof initial ? (stored as T) : initial;
    } catch {
      return initial;
    }
  });
  function set(next: T) {
    setValue(next);
    try {
      localStorage.setItem(key, JSON.stringify(next));
    } catch {
      // Then it lasts as long as the page.
    }
  }
  return [value, set] as const;
}
