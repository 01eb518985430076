// What an agent claims of others, and what others claim of it.
import { hintOf } from "../chart/plan";
import { formatCount, formatFloat, formatTime } from "../data/format";
import { item, type Model } from "../data/model";
import type { AgentDetail, AgentRef } from "../data/protocol";
import { Icon } from "../shell/Icon";
import { AgentLink } from "../shell/links";
import { Section } from "../shell/Section";

export function Claims({ agent, model }: { agent: AgentDetail; model: Model }) {
  if (agent.claims.length === 0) return null;
  return (
    <Section title="Claims">
      {agent.claims.map(({ node, resource, owner, status, waited, priority }, index) => (
        <div key={index} className="entry" title={hintOf(item(model.nodes, node))}>
          <Icon name={status} />
          <span className="clipped">
            <code>{resource}</code> of {owner ? <AgentLink agent={owner} /> : "none"}
          </span>
          <small>
            {status === "waiting" ? `waiting for ${formatTime(waited)}` : status}
            {status === "waiting" && priority !== 0 && `, priority ${formatFloat(priority)}`}
          </small>
        </div>
      ))}
    </Section>
  );
}

function Claimants({ icon, agents, count }: { icon: "holding" | "waiting"; agents: AgentRef[]; count: number }) {
  if (count === 0) return null;
  return (
    <div className={`entry wrapping ${icon}`}>
      <Icon name={icon} />
      {agents.map((agent, index) => (
        <AgentLink key={index} agent={agent} />
      ))}
      {count > agents.length && <small>and {formatCount(count - agents.length)} more</small>}
    </div>
  );
}

export function Resources({ agent }: { agent: AgentDetail }) {
  if (agent.resources.length === 0) return null;
  return (
    <Section title="Resources">
      {agent.resources.map(({ name, capacity, held, wanted, holders, queue }) => (
        <div key={name}>
          <div className="entry">
            <code className="clipped">{name}</code>
            <small>
              {formatCount(held)} of {formatCount(capacity)} held{wanted > 0 && `, ${formatCount(wanted)} waiting`}
            </small>
          </div>
          <Claimants icon="holding" agents={holders} count={held} />
          <Claimants icon="waiting" agents={queue} count={wanted} />
        </div>
      ))}
    </Section>
  );
}
