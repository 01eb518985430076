import { useMemo, type ReactNode } from "react";

import { seek } from "../data/actions";
import { clamp, formatFloat } from "../data/format";
import type { AgentDetail, History } from "../data/protocol";
import { secondsPerTick, shownTick, update, useStore, type Span, type State } from "../data/store";
import { pointIn, useSurface } from "../shell/surface";
import { tickAt, xOf, type Scale } from "./scale";
import { Bands, Messages, Plot, rangeOf, Ruler } from "./tracks";
import { Transport } from "./Transport";

/** A click this many pixels from a change of state or a message lands on it. */
const SNAP = 5;
const FEWEST_TICKS = 10;

const earliest = ({ status, history }: State) => Math.min(status?.firstTick ?? 0, history?.from ?? Infinity);

/** A live timeline grows in leaps, so that what is on it stands still between them. */
function latest(state: State): number {
  const { status } = state;
  const length = Math.max((status?.tick ?? 0) - earliest(state), 1);
  if (!status?.live) return earliest(state) + length;
  const leap = Math.max(2 ** Math.floor(Math.log2(length / 4)), 64);
  return (Math.floor(status.tick / leap) + 1) * leap;
}

/** The value that a plot such as `position.x` has in the tick on show. */
function valueOf(agent: AgentDetail | null | undefined, plot: string): string {
  const [name, part = ""] = plot.split(".");
  const value = agent?.values.find((entry) => entry.name === name)?.value;
  const shown = Array.isArray(value) ? value["xyz".indexOf(part)] : value;
  return typeof shown === "boolean"
    ? String(shown)
    : typeof shown === "number" || typeof shown === "string"
      ? formatFloat(shown)
      : "";
}

function Track({ name, value, children }: { name: string; value?: string; children: ReactNode }) {
  return (
    <div className="track">
      <div className="track-name">
        <span className="clipped" title={name}>
          {name}
        </span>{" "}
        <code>{value}</code>
      </div>
      {children}
    </div>
  );
}

function AgentTracks({ history, scale }: { history: History; scale: Scale }) {
  const agent = useStore(({ readout }) => readout?.agent);
  const changing = useMemo(
    () => history.plots.filter(({ values }) => rangeOf(values).low < rangeOf(values).high),
    [history],
  );
  return (
    <>
      <Track name="States" value={history.partial ? "loading…" : ""}>
        <Bands history={history} {...scale} />
      </Track>
      {history.marks.some((mark) => mark.kind !== "transition") && (
        <Track name="Messages">
          <Messages history={history} {...scale} />
        </Track>
      )}
      {changing.map(({ name, values }) => (
        <Track key={name} name={name} value={valueOf(agent, name)}>
          <Plot ticks={history.ticks} values={values} {...scale} />
        </Track>
      ))}
    </>
  );
}

function Playhead({ scale }: { scale: Scale }) {
  const tick = useStore(shownTick);
  const first = useStore(({ status }) => status?.firstTick ?? 0);
  const last = useStore(({ status }) => status?.tick ?? 0);
  const x = (at: number) => clamp(xOf(scale, at), 0, scale.width);
  return (
    <div
      className="overlay"
      role="slider"
      aria-label="Tick"
      aria-valuemin={first}
      aria-valuemax={last}
      aria-valuenow={tick}
    >
      <div className="beyond" style={{ left: 0, width: x(first) }} />
      <div className="beyond" style={{ left: x(last), right: 0 }} />
      {tick >= scale.from && tick <= scale.to && <div className="playhead" style={{ left: x(tick) }} />}
    </div>
  );
}

export function TimelinePanel() {
  const history = useStore((state) => state.history);
  const absence = useStore(({ agent, historyFailure }) =>
    agent
      ? (historyFailure ?? "Loading its past…")
      : "Choose an agent to see its states, messages and variables over time.",
  );
  const zoom = useStore((state) => state.zoom);
  const pace = useStore((state) => Number(secondsPerTick(state).toPrecision(4)));
  const whole = { from: useStore(earliest), to: useStore(latest) };
  const span: Span = zoom ?? whole;

  function show(from: number, ticks: number) {
    const length = Math.round(Math.max(ticks, FEWEST_TICKS));
    const start = Math.round(clamp(from, whole.from, whole.to - length));
    update({ zoom: length < whole.to - whole.from ? { from: start, to: start + length } : null });
  }
  const ruler = useSurface<HTMLDivElement>({
    onZoom(factor, at) {
      const length = span.to - span.from;
      const ticks = factor < 1 ? Math.ceil(length / factor) : Math.floor(length / factor);
      if (ticks >= FEWEST_TICKS) show(tickAt(scale, at.x) - (at.x / scale.width) * ticks, ticks);
    },
    onSlide: (by) => show(tickAt(scale, by), span.to - span.from),
  });
  const scale: Scale = { ...span, width: ruler.size.width };

  function scrub(event: { clientX: number; clientY: number }, snap: boolean) {
    if (!ruler.ref.current) return;
    const { x } = pointIn(ruler.ref.current, event);
    const distance = (tick: number) => Math.abs(xOf(scale, tick) - x);
    const moments = snap && history ? [...history.bands, ...history.marks].map(({ tick }) => tick) : [];
    const near = moments.filter((tick) => distance(tick) <= SNAP).sort((a, b) => distance(a) - distance(b));
    seek(near[0] ?? tickAt(scale, clamp(x, 0, scale.width)));
  }

  return (
    <section className="panel timeline-panel" aria-label="Timeline">
      <Transport />
      <div
        className="timeline"
        onPointerDown={(event) => {
          const x = ruler.ref.current ? pointIn(ruler.ref.current, event).x : -Infinity;
          if (event.button !== 0 || x < -SNAP || x > scale.width + SNAP) return;
          event.currentTarget.setPointerCapture(event.pointerId);
          scrub(event, true);
        }}
        onPointerMove={(event) =>
          event.currentTarget.hasPointerCapture(event.pointerId) && event.movementX !== 0 && scrub(event, false)
        }
      >
        <div className="tracks">
          <div className="track ruler">
            <div />
            <div ref={ruler.ref} title="Drag to scrub. The wheel zooms, and with Shift it slides.">
              <Ruler secondsPerTick={pace} {...scale} />
            </div>
          </div>
          {history ? <AgentTracks history={history} scale={scale} /> : <p className="hint">{absence}</p>}
          <Playhead scale={scale} />
        </div>
      </div>
    </section>
  );
}
