import { useState } from "react";
import { flushSync } from "react-dom";

import { EXACT, formatValue } from "../data/format";
import type { Given, Value, ValueType } from "../data/protocol";
import { messageOf } from "../data/source";
import { source, update } from "../data/store";

const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

async function agentNamed(name: string): Promise<Given> {
  if (name === "" || name === "none") return null;
  const { agents } = await source.search({ tick: null, text: name, offset: 0 });
  const agent = agents.find((found) => found.name === name);
  if (!agent) throw new Error(`No agent is named “${name}”.`);
  return agent.id;
}

async function parse(type: ValueType, text: string): Promise<Given> {
  if (type === "symbol") return text;
  if (type === "agent") return agentNamed(text);
  const size = type === "vec2" ? 2 : type === "vec3" ? 3 : 1;
  const parts = text
    .replace(/^[[(]|[\])]$/g, "")
    .trim()
    .split(/\s*,\s*|\s+/);
  const numbers = parts.map(Number);
  if (parts.length !== size || !parts.every((part) => NUMBER.test(part)) || !numbers.every(Number.isFinite)) {
    throw new Error(
      `“${text}” is not ${size === 1 ? "a number, such as 2.5" : `${size} numbers with commas between them`}.`,
    );
  }
  return size === 1 ? Number(parts[0]) : numbers;
}

interface Props {
  name: string;
  type: ValueType;
  value: Value;
  onSet: (value: Given, shown: Value) => unknown;
}

/** Shows a value as it changes, until the user types over it. Enter or leaving sets it, and Escape gives up. */
export function Field({ name, type, value, onSet }: Props) {
  const [draft, setDraft] = useState<string | null>(null);
  const [held, setHeld] = useState<string | null>(null);
  if (type === "bool") {
    return (
      <input
        type="checkbox"
        aria-label={name}
        checked={value === true}
        onChange={({ target }) => onSet(target.checked, target.checked)}
      />
    );
  }
  function commit() {
    const text = draft?.trim();
    setDraft(null);
    setHeld(null);
    if (text === undefined) return;
    parse(type, text).then(
      (given) => onSet(given, type === "agent" && typeof given === "string" ? { id: given, name: text } : given),
      (error) => update({ refusal: `${name}: ${messageOf(error)}` }),
    );
  }
  return (
    <input
      className="field"
      aria-label={name}
      title={type === "agent" ? "An agent's name, or none" : type}
      spellCheck={false}
      value={draft ?? held ?? formatValue(value, type === "float" ? EXACT - 1 : undefined)}
      onFocus={({ target }) => {
        setHeld(target.value);
        target.select();
      }}
      onChange={({ target }) => setDraft(target.value)}
      onBlur={commit}
      onKeyDown={({ key, currentTarget }) => {
        if (key === "Enter") currentTarget.blur();
        if (key === "Escape") {
          flushSync(() => setDraft(null));
          currentTarget.blur();
        }
      }}
    />
  );
}
