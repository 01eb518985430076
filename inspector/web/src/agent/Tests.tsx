import type { Model } from "../data/model";
import { shortenPaths } from "../data/names";
import type { AgentDetail, Test } from "../data/protocol";
import { Icon, type IconName } from "../shell/Icon";
import { PlaceLink } from "../shell/links";
import { Values } from "./Values";

const VERDICTS: Record<Test["verdict"], [string, IconName]> = {
  fired: ["Fired", "success"],
  condition_false: ["False", "failure"],
  not_due: ["Not due", "clock"],
  cooling_down: ["Cooling down", "clock"],
  no_target: ["No target", "barred"],
  held_up: ["Held up", "pause"],
  outranked: ["Outranked", "barred"],
  faulted: ["Faulted", "error"],
  deferred: ["Deferred", "waiting"],
};

const SELF_EVIDENT: Test["verdict"][] = ["fired", "condition_false"];
/** A longer line, as in JSON without line breaks, is mostly about other things. */
const LONGEST_SOURCE = 240;

function TestCard({ test, model }: { test: Test; model: Model }) {
  const [verdict, icon] = VERDICTS[test.verdict];
  const line = test.place.source.trim();
  const source = line.length <= LONGEST_SOURCE ? line : "";
  return (
    <article className={`test ${test.verdict}`}>
      <header>
        <span className="verdict">
          <Icon name={icon} /> {verdict}
        </span>
        <span className="clipped" title={`${model.states[test.state]?.path} ${test.target}`}>
          {model.states[test.state]?.name} <strong>{shortenPaths(test.target)}</strong>
        </span>
        <PlaceLink place={test.place} />
      </header>
      {source && <pre>{source}</pre>}
      {!source.includes(test.cause.replace(/^\w+ /, "")) && <pre>{test.cause}</pre>}
      <Values values={test.values} />
      {!SELF_EVIDENT.includes(test.verdict) && <p>{test.reason}</p>}
    </article>
  );
}

export function Tests({ agent, model }: { agent: AgentDetail; model: Model }) {
  if (agent.tick === 0) return <p className="hint">No tick has run yet.</p>;
  if (!agent.explained)
    return <p className="hint">This tick cannot be run again to explain it. Go one tick forward.</p>;
  if (agent.tests.length === 0) {
    return (
      <p className="hint">
        No transition was tested in this tick{agent.status === "running" ? "" : `: the agent is ${agent.status}`}.
      </p>
    );
  }
  return agent.tests.map((test, index) => <TestCard key={index} test={test} model={model} />);
}
