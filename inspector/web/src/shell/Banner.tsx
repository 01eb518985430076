import { source, update, useStore } from "../data/store";
import { describeBreakpoint } from "../controls/Breakpoints";
import { formatCount } from "../data/format";
import { Icon } from "./Icon";
import { AgentLink } from "./links";
import { useShortcut } from "./shortcuts";

/** Says why the page stands still. */
export function Banner() {
  const lost = useStore((state) => state.lost);
  const stalled = useStore((state) => state.stalled);
  const hit = useStore(({ status }) => status?.hit);
  const breakpoint = useStore(({ status }) => status?.breakpoints.find(({ id }) => id === hit?.breakpoint));
  if (lost) {
    return (
      <p className="banner error" role="alert">
        <Icon name="error" />
        <span>
          <strong>The connection is lost.</strong> {lost} The page shows what it last saw, and keeps trying.
        </span>
      </p>
    );
  }
  if (stalled) {
    return (
      <p className="banner warning" role="alert">
        <Icon name="warning" />
        <span>
          <strong>{source.only ? "Nothing to show." : "Waiting for the world."}</strong> {stalled}
        </span>
      </p>
    );
  }
  if (!hit) return null;
  return (
    <p className="banner" role="status">
      <Icon name="breakpoint" />
      <span>
        <strong>Breakpoint</strong> at tick {formatCount(hit.tick)}: <AgentLink agent={hit.agent} />{" "}
        {breakpoint && describeBreakpoint(breakpoint)}
      </span>
    </p>
  );
}

export function Refusal() {
  const refusal = useStore((state) => state.refusal);
  useShortcut("dismiss", () => update(refusal ? { refusal: null } : { picked: null }));
  if (!refusal) return null;
  return (
    <div className="refusal" role="alert">
      <span className="error">
        <Icon name="error" />
      </span>
      <span className="text">{refusal}</span>
      <button className="tool" aria-label="Dismiss" onClick={() => update({ refusal: null })}>
        <Icon name="close" />
      </button>
    </div>
  );
}
