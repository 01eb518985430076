import { useRef, useState } from "react";

import { ValueView } from "../agent/Values";
import { formatValue, isContents } from "../data/format";
import type { Given, Value, Variable } from "../data/protocol";
import { roundStep } from "../world/draw";
import { Field } from "./Field";

interface Props {
  variable: Variable;
  value: Value;
  onSet: (value: Given) => Promise<unknown>;
}

/** The declared range. Where there is none, it reaches well past the default, and as far as the value. */
function rangeOf({ min, max, initial, type }: Variable, value: number) {
  const reach = roundStep(3 * Math.abs(typeof initial === "number" ? initial : 0) || (type === "int" ? 10 : 1));
  const low = min ?? Math.min(Number(initial) < 0 ? -reach : 0, value);
  const high = max ?? Math.max(reach, low + reach, value);
  return { min: low, max: high, step: type === "int" ? 1 : high > low ? roundStep((high - low) / 500) : 1 };
}

function Slider({ variable, value, onSet }: Props & { value: number }) {
  // The thumb stays with the user, not with the world that lags behind, while it has the focus.
  const [dragged, setDragged] = useState<{ value: number; range: ReturnType<typeof rangeOf> } | null>(null);
  const sending = useRef<{ next: number | null }>(null);
  const range = dragged?.range ?? rangeOf(variable, value);

  async function send(first: number) {
    if (sending.current) return void (sending.current.next = first);
    const queue: { next: number | null } = (sending.current = { next: first });
    while (queue.next !== null) {
      const { next } = queue;
      queue.next = null;
      await onSet(next);
    }
    sending.current = null;
  }

  return (
    <input
      type="range"
      aria-label={variable.name}
      {...range}
      value={dragged?.value ?? value}
      onChange={({ target }) => {
        setDragged({ value: target.valueAsNumber, range });
        void send(target.valueAsNumber);
      }}
      onBlur={() => setDragged(null)}
    />
  );
}

export function Setting({ variable, value, onSet }: Props) {
  const { name, typeName, role, initial, initialCode, min, max } = variable;
  const slides = typeof value === "number" && (role === "param" || role === "global" || (min !== null && max !== null));
  const changed = role === "param" && formatValue(value) !== formatValue(initial);
  const start = initialCode ? `at first ${initialCode}` : `by default ${formatValue(initial)}`;
  return (
    <div className={changed ? "setting changed" : "setting"}>
      <span className="clipped" title={`${name}: ${typeName}, ${start}`}>
        {name}
      </span>
      {slides && <Slider variable={variable} value={value} onSet={onSet} />}
      {isContents(value) ? (
        <ValueView value={value} />
      ) : (
        <Field {...variable} value={value} onSet={(given) => onSet(given)} />
      )}
    </div>
  );
}
