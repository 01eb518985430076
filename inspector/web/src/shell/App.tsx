import { useEffect, useLayoutEffect, useState, type CSSProperties, type MouseEvent } from "react";

import { ChartPanel } from "../chart/ChartPanel";
import { clamp } from "../data/format";
import { isSeeking, source, useStore, type State } from "../data/store";
import { TimelinePanel } from "../timeline/TimelinePanel";
import { WorldPanel } from "../world/WorldPanel";
import { Banner, Refusal } from "./Banner";
import { Divider } from "./Divider";
import { Help } from "./Help";
import { useSetting } from "./settings";
import { SidePanel } from "./SidePanel";
import { Tool } from "./Tool";

function modeOf({ status, lost, cursor }: State): string {
  if (lost) return "Disconnected";
  if (!status) return "Connecting";
  if (!status.live) return source.only ? "Export" : "Recording";
  return cursor !== null ? "Rewound" : status.paused ? "Paused" : "Live";
}

function Heading() {
  const title = useStore(({ status }) => status?.title);
  const mode = useStore(modeOf);
  useEffect(() => void (document.title = title ? `${title} · Formic inspector` : "Formic inspector"), [title]);
  return (
    <>
      <svg className="logo" viewBox="0 0 16 16" aria-hidden>
        <circle cx={4.5} cy={11.5} r={3.5} />
        <circle cx={9} cy={7} r={2} />
        <circle cx={12.5} cy={3.5} r={2.5} />
      </svg>
      <strong>Formic</strong>
      <h1 className="clipped">{title}</h1>
      <span className={`mode ${mode.toLowerCase()}`}>{mode}</span>
    </>
  );
}

/** A clicked button does not keep the focus, so that Space goes on meaning play. */
function spareFocus(event: MouseEvent) {
  if (!(event.target instanceof Element) || !event.target.closest("button, summary, [role=separator]")) return;
  event.preventDefault();
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}

export function App() {
  const [theme, setTheme] = useSetting<string>(
    "theme",
    matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light",
  );
  const [left, setLeft] = useSetting<number>("left", 270);
  const [right, setRight] = useSetting<number>("right", 360);
  const [bottom, setBottom] = useSetting<number>("bottom", 220);
  const [wide, setWide] = useState(false);
  const stale = useStore((state) => state.lost !== null || isSeeking(state));
  useLayoutEffect(() => void (document.documentElement.dataset.theme = theme), [theme]);

  const sizes = { "--left": `${left}px`, "--right": `${right}px`, "--bottom": `${bottom}px` } as CSSProperties;
  return (
    <div className="app" onMouseDown={spareFocus}>
      <header className="top">
        <Heading />
        <div className="message">
          <Banner />
        </div>
        <Tool action="wide" pressed={wide} onUse={() => setWide(!wide)} />
        <Tool action="theme" onUse={() => setTheme(theme === "dark" ? "light" : "dark")} />
        <Help />
      </header>
      <main className={`${wide ? "wide" : ""} ${stale ? "stale" : ""}`} style={sizes}>
        <WorldPanel />
        <Divider name="left" onMove={(by) => setLeft(clamp(left + by, 200, innerWidth * 0.45))} />
        <ChartPanel />
        <Divider name="right" onMove={(by) => setRight(clamp(right - by, 280, innerWidth * 0.4))} />
        <SidePanel />
        <Divider name="bottom" onMove={(by) => setBottom(clamp(bottom - by, 100, innerHeight * 0.6))} />
        <TimelinePanel />
      </main>
      <Refusal />
    </div>
  );
}
