// What an agent holds. A section with nothing in it is left out.
import { flagsOf, hintOf, outlineOf } from "../chart/plan";
import { seek, showSource } from "../data/actions";
import { formatCount, formatTime, oneLine } from "../data/format";
import { innermost, item, type Model } from "../data/model";
import { shortenPaths } from "../data/names";
import type { AgentDetail } from "../data/protocol";
import { useStore } from "../data/store";
import { Icon } from "../shell/Icon";
import { AgentLink, StateName } from "../shell/links";
import { Section } from "../shell/Section";
import { MARK_ICONS } from "../timeline/tracks";
import { Values } from "./Values";

interface Props {
  agent: AgentDetail;
  model: Model;
}

const RECENT_MARKS = 6;
const KEPT = { deferred: "deferred", held_up: "held up" };
const ROLES = { var: "Variables", input: "Inputs", param: "Params" };

export function Trees({ agent, model }: Props) {
  const statuses = new Map(agent.nodes.map(({ node, status }) => [node, status]));
  return model.states
    .filter(({ tree }) => tree !== null && statuses.has(tree))
    .map((state) => (
      <Section key={state.index} title="Tree" note={state.name}>
        {outlineOf(model, state).map(({ index, node, depth }) => (
          <button
            key={index}
            className={`node ${statuses.get(index) ?? "idle"}`}
            style={{ paddingLeft: 4 + depth * 12 }}
            title={hintOf(node, statuses.get(index) ?? "idle")}
            onClick={() => showSource(node.place)}
          >
            <Icon name={statuses.get(index) ?? "idle"} />
            <span className="clipped">
              <span className="keyword">{node.kind}</span> {oneLine(node.label)}{" "}
              <span className="flags">{flagsOf(node)}</span>
            </span>
          </button>
        ))}
      </Section>
    ));
}

export function Recent({ agent }: Props) {
  const marks = useStore(({ history }) => history?.marks)?.filter(({ tick }) => tick <= agent.tick) ?? [];
  if (marks.length === 0) return null;
  return (
    <Section title="Leading up to this">
      {marks
        .slice(-RECENT_MARKS)
        .reverse()
        .map(({ tick, kind, text }, index) => (
          <button key={index} className={`entry mark ${kind}`} title={`${kind}: ${text}`} onClick={() => seek(tick)}>
            <Icon name={MARK_ICONS[kind]} />
            <span className="clipped">{kind === "transition" ? shortenPaths(text) : text}</span>
            <small>{formatCount(tick)}</small>
          </button>
        ))}
    </Section>
  );
}

export function Variables({ agent, model }: Props) {
  const globals = useStore(({ readout }) => readout?.globals) ?? [];
  const roles = new Map(model.variables.filter(({ resource }) => !resource).map(({ name, role }) => [name, role]));
  const groups = Object.entries(ROLES).map(([role, title]) => ({
    title,
    values: agent.values.filter(({ name }) => roles.get(name) === role),
  }));
  return [...groups, { title: "Globals", values: globals }]
    .filter(({ values }) => values.length > 0)
    .map(({ title, values }) => (
      <Section key={title} title={title}>
        <Values values={values} />
      </Section>
    ));
}

export function Stack({ agent, model }: Props) {
  if (agent.stack.length === 0) return null;
  return (
    <Section title="Stack" note="suspended, top first">
      {agent.stack.map(({ owner, states }, index) => (
        <div key={index} className="entry wrapping">
          <Icon name="suspended" />
          {innermost(model, states).map((state) => (
            <StateName key={state.index} name={state.name} />
          ))}
          <small>in {item(model.states, owner).name}</small>
        </div>
      ))}
    </Section>
  );
}

export function Timers({ agent, model }: Props) {
  if (agent.timers.length === 0) return null;
  return (
    <Section title="Timers">
      {agent.timers.map(({ state, text, left, cooldown, frozen }, index) => (
        <div key={index} className="entry" title={text}>
          <Icon name={frozen ? "suspended" : "clock"} />
          <span className="clipped">
            {item(model.states, state).name}: <code>{text}</code>
          </span>
          <small>
            {[cooldown && "cooldown", frozen && "frozen", left > 0 ? `${formatTime(left)} left` : "due"]
              .filter(Boolean)
              .join(", ")}
          </small>
        </div>
      ))}
    </Section>
  );
}

export function Bookmarks({ agent, model }: Props) {
  if (agent.bookmarks.length === 0) return null;
  return (
    <Section title="Bookmarks" note="where halted nodes go on">
      {agent.bookmarks.map(({ state, node, child }) => {
        const { kind, settings, children } = item(model.nodes, node);
        const isOver = child === children.length;
        const next = item(model.nodes, isOver ? node : item(children, child));
        return (
          <button key={node} className="entry" title={hintOf(next)} onClick={() => showSource(next.place)}>
            <Icon name="bookmark" />
            <span className="clipped">
              {settings.find(({ key }) => key === "id")?.text ?? `${kind} of ${item(model.states, state).name}`}:{" "}
              <code>
                {next.kind} {oneLine(next.label)}
              </code>
            </span>
            <small>{isOver ? "no step is left" : `step ${child + 1} of ${children.length}`}</small>
          </button>
        );
      })}
    </Section>
  );
}

export function Mail({ agent }: Props) {
  if (agent.mail.length === 0) return null;
  return (
    <Section title="Pending mail">
      {agent.mail.map(({ event, sender, due, kept, fields }, index) => (
        <div key={index}>
          <div className="entry">
            <Icon name={kept ? "waiting" : "received"} />
            <span className="clipped">
              <code>{event}</code>{" "}
              {sender && (
                <>
                  from <AgentLink agent={sender} />
                </>
              )}
            </span>
            <small>{kept ? KEPT[kept] : due > 0 ? `in ${formatTime(due)}` : "next tick"}</small>
          </div>
          <Values values={fields} />
        </div>
      ))}
    </Section>
  );
}

export function Squad({ agent: { leader, members } }: Props) {
  if (!leader && members.length === 0) return null;
  return (
    <Section title="Squad">
      {leader && (
        <div className="entry">
          Leader <AgentLink agent={leader} />
        </div>
      )}
      {members.length > 0 && (
        <div className="entry wrapping">
          Members{" "}
          {members.map((member) => (
            <AgentLink key={member.id} agent={member} />
          ))}
        </div>
      )}
    </Section>
  );
}
