import { command, search, showSource } from "../data/actions";
import { formatPlace, formatShort, plural } from "../data/format";
import type { ModelledCrowd } from "../data/model";
import { shownCrowd, update, useStore } from "../data/store";
import { Icon } from "../shell/Icon";
import { useShortcut } from "../shell/shortcuts";
import { Shape } from "../world/shapes";
import { ChartView } from "./ChartView";
import { Notices } from "./Notices";

function PickedState({ crowd }: { crowd: ModelledCrowd }) {
  const { behavior } = crowd;
  const state = useStore(({ picked }) => crowd.model.states.find(({ path }) => path === picked));
  const breakable = useStore(({ status }) => !!status?.live) && !!state?.path && !state.pseudo;
  const breakpoint = useStore(({ status }) =>
    status?.breakpoints.find((point) => point.behavior === behavior && point.state === state?.path && !point.condition),
  );
  const toggle = () => {
    if (breakable)
      void command(breakpoint ? { do: "unbreak", id: breakpoint.id } : { do: "break", behavior, state: state.path });
  };
  useShortcut("breakpoint", toggle);
  if (!state) return null;
  return (
    <div className="picked">
      <strong className="clipped">{state.path || behavior}</strong>
      <button onClick={() => search(state.path)}>
        <Icon name="search" /> {plural(crowd.counts[state.index] ?? 0, "agent")}
      </button>
      <button onClick={() => showSource(state.place)}>{formatPlace(state.place)}</button>
      {breakable && (
        <button onClick={toggle}>
          <Icon name="breakpoint" /> {breakpoint ? "Remove breakpoint" : "Break on entry"}
        </button>
      )}
    </div>
  );
}

export function ChartPanel() {
  const crowds = useStore(({ readout }) => readout?.crowds) ?? [];
  const crowd = useStore(shownCrowd);
  const show = (next: ModelledCrowd | undefined) =>
    next && update({ behavior: next.behavior, picked: null, place: null });
  useShortcut("behavior", () => crowd && show(crowds[(crowds.indexOf(crowd) + 1) % crowds.length]));
  return (
    <section className="panel chart-panel" aria-label="Chart">
      <header role="tablist" aria-label="Behaviours">
        {crowds.map((each, index) => (
          <button key={each.behavior} role="tab" aria-selected={each === crowd} onClick={() => show(each)}>
            <Shape index={index} /> {each.behavior} <small>{formatShort(each.size)}</small>
          </button>
        ))}
      </header>
      <div className="stage">
        {crowd ? (
          <ChartView key={crowd.behavior} crowd={crowd} />
        ) : (
          <p className="empty">No behaviour is loaded yet.</p>
        )}
        {crowd && <PickedState crowd={crowd} />}
      </div>
      <Notices />
    </section>
  );
}
