import { useState } from "react";

import { command } from "../data/actions";
import type { Model } from "../data/model";
import type { AgentRef, Given, Value } from "../data/protocol";
import { Section } from "../shell/Section";
import { Field } from "./Field";

/** `agent` is the one to send to, or null for all. */
export function Events({ model, agent }: { model: Model; agent: AgentRef | null }) {
  const [name, setName] = useState<string>();
  const [entered, setEntered] = useState(new Map<string, { given: Given; shown: Value }>());
  const [sent, setSent] = useState("");
  const event = model.events.find((each) => each.name === name) ?? model.events[0];
  if (!event) return null;

  const send = async () => {
    const fields = Object.fromEntries([...entered].map(([field, { given }]) => [field, given]));
    const accepted = await command({
      do: "send",
      behavior: model.behavior,
      agent: agent?.id,
      event: event.name,
      fields,
    });
    setSent(accepted ? `Sent ${event.name} to ${agent?.name ?? `every ${model.behavior}`}, for the next tick.` : "");
  };

  return (
    <Section title="Events">
      <div className="form">
        <div>
          <select
            aria-label="Event"
            value={event.name}
            onChange={({ target }) => {
              setName(target.value);
              setEntered(new Map());
              setSent("");
            }}
          >
            {model.events.map((each) => (
              <option key={each.name} value={each.name}>
                {each.name}
              </option>
            ))}
          </select>
          <button className="solid" onClick={() => void send()}>
            Send
          </button>
        </div>
      </div>
      {event.fields.map((field) => (
        <div key={field.name} className="setting">
          <span className="clipped">{field.name}</span>
          <Field
            {...field}
            value={(entered.get(field.name) ?? { shown: field.initial }).shown}
            onSet={(given, shown) => setEntered(new Map(entered).set(field.name, { given, shown }))}
          />
        </div>
      ))}
      {sent && (
        <p className="hint" role="status">
          {sent}
        </p>
      )}
    </Section>
  );
}
