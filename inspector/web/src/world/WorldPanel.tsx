import { search } from "../data/actions";
import { formatCount, formatShort } from "../data/format";
import { isInnermost } from "../data/model";
import { shownCrowd, useStore, type State } from "../data/store";
import { StateName } from "../shell/links";
import { AgentList } from "./AgentList";
import { hasPositions } from "./spots";
import { WorldMap } from "./WorldMap";

/** A longer legend leaves out the states that nobody is in. */
const SHORT_LEGEND = 12;

function Legend() {
  const crowd = useStore(shownCrowd);
  const counts = new Map<string, number>();
  for (const { name, index } of crowd?.model.states.slice(1).filter(isInnermost) ?? []) {
    counts.set(name, (counts.get(name) ?? 0) + (crowd?.counts[index] ?? 0));
  }
  const entries = [...counts].filter(([, count]) => count > 0 || counts.size <= SHORT_LEGEND);
  return (
    <div className="legend">
      {entries.map(([name, count]) => (
        <button key={name} onClick={() => search(name)}>
          <StateName name={name} /> <small>{formatShort(count)}</small>
        </button>
      ))}
    </div>
  );
}

function noteOf({ readout }: State): string {
  if (!readout) return "";
  const stride = Math.round(Math.max(...readout.crowds.map(({ dots }) => dots.stride)));
  return [!hasPositions(readout) && "no positions", stride > 1 && `1 in ${formatCount(stride)} drawn`]
    .filter(Boolean)
    .join(", ");
}

function LiveMap() {
  const scene = useStore((state) => state.scene);
  return scene ? <WorldMap scene={scene} /> : <div className="map" />;
}

export function WorldPanel() {
  const note = useStore(noteOf);
  return (
    <section className="panel world-panel" aria-label="World">
      <header>
        <h2>World</h2> <small>{note}</small>
      </header>
      <LiveMap />
      <Legend />
      <AgentList />
    </section>
  );
}
