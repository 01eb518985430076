import { choose } from "../data/actions";
import { formatCount } from "../data/format";
import { innermost } from "../data/model";
import { isMoving, shownTick, source, useStore } from "../data/store";
import { StateName } from "../shell/links";
import { Section } from "../shell/Section";
import { Tool } from "../shell/Tool";
import { Claims, Resources } from "./Claims";
import { Fuzzy } from "./Fuzzy";
import { Bookmarks, Mail, Recent, Squad, Stack, Timers, Trees, Variables } from "./sections";
import { Tests } from "./Tests";

export function WhyTab() {
  const chosen = useStore((state) => state.agent);
  const agent = useStore(({ readout }) => (readout?.agent?.id === chosen?.id ? readout?.agent : null));
  const model = useStore(({ readout }) => readout?.crowds.find(({ chart }) => chart === agent?.chart)?.model);
  const loaded = useStore(({ readout }) => readout?.about === chosen?.id);
  const behind = useStore((state) => !!source.only && !isMoving(state) && shownTick(state) !== agent?.tick);
  if (!chosen)
    return <p className="empty">Click an agent in the world or in the list to see why it does what it does.</p>;

  const parts = agent && model && { agent, model };
  const kinds = agent ? [agent.behavior, ...(model?.kinds ?? [])].join(", ") : "";
  return (
    <>
      <div className="identity">
        <h2 className="clipped">{chosen.name}</h2>
        <small className="clipped" title={kinds}>
          {kinds}
        </small>
        {agent && agent.status !== "running" && <span className={`mode ${agent.status}`}>{agent.status}</span>}
        <Tool action="release" onUse={() => choose(null)} />
        <div className="states">
          {parts &&
            innermost(parts.model, parts.agent.active).map(({ path }) => path && <StateName key={path} name={path} />)}
        </div>
      </div>
      {parts ? (
        <div className="scroll">
          <Section title="Transitions" note={`tested in tick ${formatCount(parts.agent.tick)}`}>
            {behind && (
              <p className="hint">This export leaves out the tick on show. This is the nearest one before it.</p>
            )}
            <Tests {...parts} />
          </Section>
          <Claims {...parts} />
          <Resources {...parts} />
          <Trees {...parts} />
          <Bookmarks {...parts} />
          {parts.agent.fuzzy.map((call, index) => (
            <Fuzzy key={index} call={call} />
          ))}
          <Stack {...parts} />
          <Timers {...parts} />
          <Mail {...parts} />
          <Variables {...parts} />
          <Squad {...parts} />
          <Recent {...parts} />
        </div>
      ) : (
        <p className="empty">{loaded ? "This agent is not alive in this tick." : "Loading…"}</p>
      )}
    </>
  );
}
