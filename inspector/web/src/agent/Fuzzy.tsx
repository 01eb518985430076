import { clamp, formatFloat } from "../data/format";
import type { Float, FuzzyCall } from "../data/protocol";
import { Section } from "../shell/Section";

function Degree({ name, degree }: { name: string; degree: Float }) {
  const share = typeof degree === "number" ? clamp(degree, 0, 1) : 0;
  return (
    <div className={share > 0 ? "degree" : "degree none"}>
      <span>{name}</span>
      <span className="bar">
        <i style={{ width: `${share * 100}%` }} />
      </span>
      <code>{typeof degree === "number" ? degree.toFixed(2) : degree}</code>
    </div>
  );
}

export function Fuzzy({ call }: { call: FuzzyCall }) {
  return (
    <Section title="Fuzzy system" note={call.name}>
      {[...call.inputs, ...call.outputs].map(({ name, value, terms }, index) => (
        <div key={index}>
          <h4>
            {name} = {formatFloat(value)} <small>{index < call.inputs.length ? "input" : "output"}</small>
          </h4>
          {terms.map((term) => (
            <Degree key={term.name} {...term} />
          ))}
        </div>
      ))}
      <h4>Rules</h4>
      {call.rules.map(({ text, degree }, index) => (
        <Degree key={index} name={text} degree={degree} />
      ))}
    </Section>
  );
}
