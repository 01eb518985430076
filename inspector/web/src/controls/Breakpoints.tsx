import { useState, type FormEvent } from "react";

import { command } from "../data/actions";
import { plural } from "../data/format";
import type { Model } from "../data/model";
import type { AgentRef, Breakpoint } from "../data/protocol";
import { useStore } from "../data/store";
import { Icon } from "../shell/Icon";
import { Section } from "../shell/Section";

export const describeBreakpoint = ({ state, condition }: Breakpoint) =>
  [state && `enters ${state}`, condition && `${state ? "with" : "has"} ${condition}`].filter(Boolean).join(" ");

/** `agent` is the one that a new breakpoint is for, or null for all. */
export function Breakpoints({ model, agent }: { model: Model; agent: AgentRef | null }) {
  const breakpoints = useStore(({ status }) => status?.breakpoints) ?? [];
  const [state, setState] = useState("");
  const [condition, setCondition] = useState("");

  async function add(event: FormEvent) {
    event.preventDefault();
    const wish = {
      behavior: model.behavior,
      state: state || undefined,
      condition: condition.trim() || undefined,
      agent: agent?.id,
    };
    if (!(await command({ do: "break", ...wish }))) return;
    setState("");
    setCondition("");
  }

  return (
    <Section title="Breakpoints">
      {breakpoints.map((breakpoint) => (
        <div key={breakpoint.id}>
          <div className="entry">
            <Icon name="breakpoint" />
            <span>
              {breakpoint.agent?.name ?? `any ${breakpoint.behavior}`} {describeBreakpoint(breakpoint)}
            </span>
            <small>{plural(breakpoint.hits, "hit")}</small>
            <button
              className="tool"
              aria-label="Remove breakpoint"
              onClick={() => void command({ do: "unbreak", id: breakpoint.id })}
            >
              <Icon name="close" />
            </button>
          </div>
          {breakpoint.error && <p className="hint error">{breakpoint.error}</p>}
        </div>
      ))}
      <form className="form" onSubmit={(event) => void add(event)}>
        <select aria-label="State to break on" value={state} onChange={({ target }) => setState(target.value)}>
          <option value="">In any state</option>
          {model.states
            .filter(({ path, pseudo }) => path && !pseudo)
            .map(({ path }) => (
              <option key={path} value={path}>
                On entering {path}
              </option>
            ))}
        </select>
        <div>
          <input
            className="field"
            aria-label="Condition to break on"
            placeholder="Condition, such as hp < 30"
            spellCheck={false}
            value={condition}
            onChange={({ target }) => setCondition(target.value)}
          />
          <button className="solid" disabled={!state && !condition.trim()}>
            Add
          </button>
        </div>
      </form>
    </Section>
  );
}
