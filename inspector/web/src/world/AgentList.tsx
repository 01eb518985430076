import { useEffect, useRef } from "react";

import { choose, search } from "../data/actions";
import { formatCount, plural } from "../data/format";
import { lastName } from "../data/names";
import { MATCHES_PER_PAGE } from "../data/source";
import { update, useStore } from "../data/store";
import { Icon } from "../shell/Icon";
import { StateName } from "../shell/links";
import { useShortcut } from "../shell/shortcuts";

export function AgentList() {
  const query = useStore((state) => state.query);
  const offset = useStore((state) => state.offset);
  const chosen = useStore(({ agent }) => agent?.id);
  const { total, agents } = useStore((state) => state.matches) ?? { total: 0, agents: [] };
  const field = useRef<HTMLInputElement>(null);
  const list = useRef<HTMLDivElement>(null);

  const move = (by: number) => {
    const next = agents[Math.max(agents.findIndex(({ id }) => id === chosen) + by, 0)];
    if (next) choose(next);
  };
  useShortcut("search", () => field.current?.select());
  useShortcut("nextAgent", () => move(1));
  useShortcut("previousAgent", () => move(-1));
  useEffect(
    () => void list.current?.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" }),
    [chosen],
  );

  const page = (label: string, icon: "left" | "right", to: number) => (
    <button className="tool" aria-label={label} disabled={to < 0 || to >= total} onClick={() => update({ offset: to })}>
      <Icon name={icon} />
    </button>
  );
  return (
    <>
      <label className="search">
        <Icon name="search" />
        <input
          ref={field}
          type="search"
          placeholder="Search by name, kind or state"
          spellCheck={false}
          value={query}
          onChange={(event) => search(event.target.value)}
          onKeyDown={({ key, currentTarget }) => {
            if (key === "Enter" && agents[0]) choose(agents[0]);
            if (key === "Enter" || key === "Escape") currentTarget.blur();
          }}
        />
      </label>
      <div className="agents" ref={list} role="group" aria-label="Agents">
        {agents.map(({ id, name, states }) => (
          <button key={id} aria-current={id === chosen} onClick={() => choose({ id, name })}>
            <span className="clipped">{name}</span>
            {states[0] && <StateName name={lastName(states[0])} />}
            {states.length > 1 && <small title={states.join("\n")}>+{states.length - 1}</small>}
          </button>
        ))}
        {query && total === 0 && <p className="hint">No agent has that name or is in that state.</p>}
      </div>
      <footer>
        <span>
          {total > MATCHES_PER_PAGE && `${formatCount(offset + 1)}–${formatCount(offset + agents.length)} of `}
          {plural(total, "agent")}
        </span>
        {total > MATCHES_PER_PAGE && page("Previous page", "left", offset - MATCHES_PER_PAGE)}
        {total > MATCHES_PER_PAGE && page("Next page", "right", offset + MATCHES_PER_PAGE)}
      </footer>
    </>
  );
}
