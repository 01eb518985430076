import { useState } from "react";

import { EXACT, formatCount, formatValue, isAgent, isContents } from "../data/format";
import type { Contents, NamedValue, SingleValue, Value } from "../data/protocol";
import { AgentLink } from "../shell/links";

/** A longer list or map starts with only so many on show. */
const FIRST_ITEMS = 6;

function SingleView({ value, digits }: { value: SingleValue; digits?: number }) {
  if (isAgent(value)) return <AgentLink agent={value} />;
  return <span title={formatValue(value, EXACT)}>{formatValue(value, digits)}</span>;
}

function ContentsView({ contents: { size, capacity, keys, items } }: { contents: Contents }) {
  const [unfolded, setUnfolded] = useState(false);
  const shown = unfolded ? items : items.slice(0, FIRST_ITEMS);
  return (
    <div className="contents">
      <small>
        {formatCount(size)} of {formatCount(capacity)}
      </small>
      <ol>
        {shown.map((value, index) => (
          <li key={index}>
            <span className="key">
              <SingleView value={keys ? (keys[index] ?? null) : index} />:
            </span>{" "}
            <SingleView value={value} />
          </li>
        ))}
      </ol>
      {unfolded && size > items.length && <small>and {formatCount(size - items.length)} more</small>}
      {size > FIRST_ITEMS && (
        <button className="link" aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)}>
          {unfolded ? "Show fewer" : "Show more"}
        </button>
      )}
    </div>
  );
}

export function ValueView({ value, digits }: { value: Value; digits?: number }) {
  return isContents(value) ? <ContentsView contents={value} /> : <SingleView value={value} digits={digits} />;
}

/** Numbers that differ are never shown as equal, since a condition may hang on the difference. */
function digitsFor(values: NamedValue[]): number | undefined {
  const numbers = values.map(({ value }) => value).filter((value) => typeof value === "number");
  const distinct = (digits?: number) => new Set(numbers.map((value) => formatValue(value, digits))).size;
  return [undefined, EXACT, EXACT + 2].find((digits) => distinct(digits) === new Set(numbers).size);
}

export function Values({ values }: { values: NamedValue[] }) {
  const digits = digitsFor(values);
  return (
    <dl className="values">
      {values.map(({ name, value }, index) => (
        <div key={index}>
          <dt>{name}</dt>
          <dd>
            <ValueView value={value} digits={typeof value === "number" ? digits : undefined} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
