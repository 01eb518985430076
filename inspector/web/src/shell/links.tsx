import { choose, showSource } from "../data/actions";
import { colorOf } from "../data/colors";
import { formatPlace } from "../data/format";
import type { AgentRef, Place } from "../data/protocol";

export function AgentLink({ agent }: { agent: AgentRef }) {
  return (
    <button className="link" onClick={() => choose(agent)}>
      {agent.name}
    </button>
  );
}

export function PlaceLink({ place }: { place: Place }) {
  return (
    <button className="link place" title={place.file} onClick={() => showSource(place)}>
      {formatPlace(place)}
    </button>
  );
}

/** A state's name or path, after its colour. */
export function StateName({ name }: { name: string }) {
  return (
    <span className="state-name" title={name}>
      <i style={{ background: colorOf(name) }} />
      <span className="clipped">{name}</span>
    </span>
  );
}
