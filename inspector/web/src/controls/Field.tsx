import { useState } from "react";
import { flushSync } from "react-dom";

import { EXACT, formatValue } from "../data/format";
import type { Declaration, Given, Value, ValueType } from "../data/protocol";
import { messageOf } from "../data/source";
import { source, update } from "../data/store";

const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

const HINTS: Partial<Record<ValueType, string>> = {
  agent: "An agent's name, or none",
  moment: "A time in seconds, now or never",
};

async function agentNamed(name: string): Promise<Given> {
  if (name === "" || name === "none") return null;
  const { agents } = await source.search({ tick: null, text: name, offset: 0 });
  const agent = agents.find((found) => found.name === name);
  if (!agent) throw new Error(`No agent is named “${name}”.`);
  return agent.id;
}

function parseMoment(text: string): Given {
  if (text === "now" || text === "never") return text;
  if (NUMBER.test(text) && Number(text) >= 0) return Number(text);
  throw new Error(`“${text}” is not now, never, or a time in seconds.`);
}

async function parse(type: ValueType, text: string): Promise<Given> {
  if (type === "symbol") return text;
  if (type === "agent") return agentNamed(text);
  if (type === "moment") return parseMoment(text);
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

interface Props extends Pick<Declaration, "name" | "type" | "choices"> {
  value: Value;
  onSet: (value: Given, shown: Value) => unknown;
}

/** Shows a value as it changes, until the user types over it. Enter or leaving sets it, and Escape gives up. */
export function Field({ name, type, choices, value, onSet }: Props) {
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
  if (choices) {
    const chosen = formatValue(value);
    return (
      <select
        className="field"
        aria-label={name}
        value={chosen}
        onChange={({ target }) => onSet(target.value, target.value)}
      >
        {!choices.includes(chosen) && <option disabled>{chosen}</option>}
        {choices.map((choice) => (
          <option key={choice} value={choice}>
            {choice}
          </option>
        ))}
      </select>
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
      title={HINTS[type] ?? type}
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
