import { EXACT, formatValue, isAgent } from "../data/format";
import type { NamedValue, Value } from "../data/protocol";
import { AgentLink } from "../shell/links";

export function ValueView({ value, digits }: { value: Value; digits?: number }) {
  if (isAgent(value)) return <AgentLink agent={value} />;
  return <span title={formatValue(value, EXACT)}>{formatValue(value, digits)}</span>;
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
