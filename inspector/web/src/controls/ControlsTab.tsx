import { useState } from "react";

import { command, seek } from "../data/actions";
import type { Command, Given, NamedValue, Variable } from "../data/protocol";
import { canCommand, shownCrowd, useStore } from "../data/store";
import { Section } from "../shell/Section";
import { Breakpoints } from "./Breakpoints";
import { Events } from "./Events";
import { Setting } from "./Setting";

export function ControlsTab() {
  const crowd = useStore(shownCrowd);
  const agent = useStore(({ readout, behavior }) => (readout?.agent?.behavior === behavior ? readout.agent : null));
  const globals = useStore(({ readout }) => readout?.globals) ?? [];
  const enabled = useStore(canCommand);
  const rewound = useStore(({ cursor }) => cursor !== null);
  const [alone, setAlone] = useState(false);
  if (!crowd) return null;
  const { model, behavior } = crowd;
  const target = alone ? agent : null;

  function settings(
    title: string,
    role: Variable["role"],
    values: NamedValue[],
    wish: (name: string, value: Given) => Command,
    note?: string,
  ) {
    const variables = model.variables.filter((variable) => variable.role === role);
    if (variables.length === 0) return null;
    return (
      <Section title={title} note={note}>
        {variables.map((variable) => (
          <Setting
            key={variable.name}
            variable={variable}
            value={(values.find(({ name }) => name === variable.name) ?? { value: variable.initial }).value}
            onSet={(value) => command(wish(variable.name, value))}
          />
        ))}
      </Section>
    );
  }
  const own = (title: string, role: Variable["role"]) =>
    agent &&
    settings(
      title,
      role,
      agent.values,
      (name, value) => ({ do: "set", agent: agent.id, name, value }),
      `of ${agent.name}`,
    );

  return (
    <>
      <div className="files" role="group" aria-label="Whom the controls act on">
        <button aria-pressed={!target} onClick={() => setAlone(false)}>
          Every {behavior}
        </button>
        <button aria-pressed={!!target} disabled={!agent} onClick={() => setAlone(true)}>
          Only {agent?.name ?? "the chosen agent"}
        </button>
      </div>
      {rewound && (
        <p className="hint">
          The past cannot be changed.{" "}
          <button className="link" onClick={() => seek(Infinity)}>
            Go to the latest tick
          </button>
        </p>
      )}
      <div className="scroll">
        <fieldset key={behavior} disabled={!enabled}>
          {target
            ? own("Params", "param")
            : settings("Params", "param", crowd.params, (name, value) => ({ do: "param", behavior, name, value }))}
          {settings("Globals", "global", globals, (name, value) => ({ do: "global", name, value }))}
          <Breakpoints model={model} agent={target} />
          <Events model={model} agent={target} />
          {own("Inputs", "input")}
          {own("Variables", "var")}
          {!agent && <p className="hint">Choose an agent of this behaviour to set its inputs and variables.</p>}
        </fieldset>
      </div>
    </>
  );
}
