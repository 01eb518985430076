import { command, playOrPause, seek, skip, step } from "../data/actions";
import { formatCount, formatTime } from "../data/format";
import { current, isMoving, isSeeking, secondsPerTick, shownTick, update, useStore, type State } from "../data/store";
import { useShortcut } from "../shell/shortcuts";
import { Tool } from "../shell/Tool";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8];

/** The time of the tick on show. Between the frames of an export it is estimated. */
const timeOf = (state: State) =>
  state.scene ? state.scene.time + (shownTick(state) - state.scene.tick) * secondsPerTick(state) : 0;

function Clock() {
  const tick = useStore(shownTick);
  const time = useStore(timeOf);
  const seeking = useStore(isSeeking);
  return (
    <span className="clock">
      <strong>{formatTime(Math.max(time, 0))}</strong> <span role="timer">tick {formatCount(tick)}</span>
      {seeking && <span className="seeking">seeking…</span>}
    </span>
  );
}

function Speed() {
  const speed = useStore(({ status, replaySpeed }) => (status?.live ? status.speed : null) ?? replaySpeed);
  return (
    <select
      aria-label="Speed"
      title="Speed"
      value={speed}
      onChange={({ target }) => {
        const { status } = current();
        update({ replaySpeed: Number(target.value) });
        if (status?.live && status.speed !== null) void command({ do: "speed", speed: Number(target.value) });
        target.blur();
      }}
    >
      {[...new Set([...SPEEDS, speed])].map((option) => (
        <option key={option} value={option}>
          {option}×
        </option>
      ))}
    </select>
  );
}

export function Transport() {
  const moving = useStore(isMoving);
  const atStart = useStore((state) => shownTick(state) <= (state.status?.firstTick ?? 0));
  const atEnd = useStore(({ cursor }) => cursor === null);
  const live = useStore(({ status }) => !!status?.live);
  const followed = useStore(({ history }) => history !== null);
  const zoomed = useStore(({ zoom }) => zoom !== null);
  const pastNote = useStore(({ status }) => status?.pastNote);
  useShortcut("leapBack", () => step(-10));
  useShortcut("leapForward", () => step(10));
  return (
    <header className="transport">
      <Tool action="start" disabled={atStart} onUse={() => seek(0)} />
      <Tool action="earlier" disabled={atStart || !followed} onUse={() => skip(-1)} />
      <Tool action="back" disabled={atStart} onUse={() => step(-1)} />
      <Tool action="play" icon={moving ? "pause" : "play"} onUse={playOrPause} />
      <Tool action="forward" disabled={atEnd && !live} onUse={() => step(1)} />
      <Tool action="later" disabled={atEnd || !followed} onUse={() => skip(1)} />
      <Tool action="end" disabled={atEnd} onUse={() => seek(Infinity)} />
      <Speed />
      <Clock />
      <small className="clipped" title={pastNote}>
        {pastNote}
      </small>
      <Tool action="wholeTime" disabled={!zoomed} onUse={() => update({ zoom: null })} />
    </header>
  );
}
