const circle = (radius: number) =>
  `M${8 - radius} 8a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;

// On a grid of 16.
const STROKED = {
  start: "M3.5 3.5v9M12 3.5 7.5 8l4.5 4.5",
  end: "M12.5 3.5v9M4 3.5 8.5 8 4 12.5",
  left: "M10 3.5 5.5 8l4.5 4.5",
  right: "M6 3.5 10.5 8 6 12.5",
  down: "M3.5 6 8 10.5 12.5 6",
  earlier: "M14.5 8 12 5.5 9.5 8l2.5 2.5zM6 4 2 8l4 4",
  later: "M1.5 8 4 5.5 6.5 8 4 10.5zM10 4l4 4-4 4",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  target: `${circle(4)}M8 1.5v3M8 11.5v3M1.5 8h3M11.5 8h3`,
  unfold: "M4.5 6 8 2.5 11.5 6M4.5 10 8 13.5l3.5-3.5",
  fold: "M4.5 2.5 8 6l3.5-3.5M4.5 13.5 8 10l3.5 3.5",
  span: "M2 4v8M14 4v8M4.5 8h7",
  wide: "M2 3h12v10H2zM5.5 3v10M10.5 3v10",
  search: "M2.5 7a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0M10.5 10.5 14 14",
  close: "M4 4l8 8M12 4l-8 8",
  theme: "M13.5 9.5A5.8 5.8 0 0 1 6.5 2.5a5.8 5.8 0 1 0 7 7z",
  keys: "M1.5 4h13v8h-13zM4.5 6.8h.01M8 6.8h.01M11.5 6.8h.01M5.5 9.5h5",
  success: "M3 8.5 6.5 12 13 4.5",
  failure: "M4 4l8 8M12 4l-8 8",
  idle: circle(3),
  clock: `${circle(5.5)}M8 5v3l2 1.5`,
  waiting: "M4 2.5h8M4 13.5h8M5 2.5V5l6 6v2.5M11 2.5V5l-6 6v2.5",
  holding: "M3.5 7.5h9v6h-9zM5.5 7.5V5a2.5 2.5 0 0 1 5 0v2.5",
  bookmark: "M4.5 2.5h7v11L8 10.5l-3.5 3z",
  barred: `${circle(5.5)}M4.2 11.8l7.6-7.6`,
  info: `${circle(6)}M8 7.5V11M8 5h.01`,
  warning: "M8 2 14.5 13.5h-13zM8 6.5v3M8 11.5h.01",
  error: "M5.5 2h5L14 5.5v5L10.5 14h-5L2 10.5v-5zM8 5v3.5M8 11h.01",
};
const PLAY = "M4.5 2.5v11L13.5 8z";
const PAUSE = "M4 3h3v10H4zM9 3h3v10H9z";
const FILLED = {
  received: "M3.5 4h9L8 12.5z",
  sent: "M3.5 12h9L8 3.5z",
  play: PLAY,
  running: PLAY,
  pause: PAUSE,
  suspended: PAUSE,
  breakpoint: circle(4.5),
};
const PATHS = { ...STROKED, ...FILLED };

export type IconName = keyof typeof PATHS;

/** An icon inside a drawing, centred on a point. */
export function Glyph({ name, x, y, size }: { name: IconName; x: number; y: number; size: number }) {
  return (
    <path
      className={name in FILLED ? `glyph filled glyph-${name}` : "glyph"}
      d={PATHS[name]}
      transform={`translate(${x - size / 2} ${y - size / 2}) scale(${size / 16})`}
    />
  );
}

export function Icon({ name }: { name: IconName }) {
  return (
    <svg className="icon" viewBox="0 0 16 16" aria-hidden>
      <Glyph name={name} x={8} y={8} size={16} />
    </svg>
  );
}
