import type { Export } from "./protocol";
import { MATCHES_PER_PAGE, type Source } from "./source";

const answer = <T>(value: T | undefined) =>
  value === undefined ? Promise.reject(new Error("That is not in this export.")) : Promise.resolve(value);

/** Answers from what `formic inspect --export` has put into the page. */
export function exported({ status, charts, frames, agents }: Export): Source {
  const latest = <T extends { tick: number }>(list: T[], tick: number | null) =>
    list.findLast((item) => item.tick <= (tick ?? status.tick));
  const agentOf = (id: string | null) => agents.find((agent) => agent.id === id);
  const statesOf = (agent: Export["agents"][number], tick: number | null) =>
    latest(agent.history.bands, tick)?.states ?? [];

  return {
    only: agents.map((agent) => agent.id),
    watch: (onStatus) => onStatus(status),
    chart: (id) => answer(charts.find((chart) => chart.id === id)),
    frame({ tick, agent: id }) {
      const frame = latest(frames, tick) ?? frames[0];
      const agent = agentOf(id);
      const detail = agent && latest(agent.details, tick);
      const band = agent && latest(agent.history.bands, tick);
      const hasDied = detail && band?.states.length === 0 && band.tick > detail.tick;
      return answer(frame && { ...frame, agent: detail && !hasDied ? detail : null });
    },
    search({ tick, text, offset }) {
      const words = text.toLowerCase().split(/\s+/);
      const found = agents
        .map((agent) => ({ id: agent.id, name: agent.name, behavior: agent.behavior, states: statesOf(agent, tick) }))
        .filter(({ name, states }) => words.every((word) => [name, ...states].join(" ").toLowerCase().includes(word)));
      return answer({ total: found.length, agents: found.slice(offset, offset + MATCHES_PER_PAGE) });
    },
    history: ({ agent }) => answer(agentOf(agent)?.history),
    command: () => answer(undefined),
  };
}
