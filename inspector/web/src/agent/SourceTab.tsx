import { useEffect, useMemo, useRef } from "react";

import { sameLine } from "../chart/marks";
import { fileName } from "../data/format";
import type { Place } from "../data/protocol";
import { shownCrowd, update, useStore } from "../data/store";

/** A long file is shown this far to either side of the line. */
const MOST_LINES = 400;

/** What is wrapped of a line stays further in than its start. */
function hanging(line: string) {
  const indent = Math.min(line.length - line.trimStart().length + 2, 24);
  return { paddingLeft: `${indent}ch`, textIndent: `-${indent}ch` };
}

export function SourceTab() {
  const model = useStore((state) => shownCrowd(state)?.model);
  const place = useStore((state) => state.place);
  const notices = useStore(({ status }) => status?.notices) ?? [];
  const tests = useStore(({ readout }) => readout?.agent?.tests) ?? [];
  const wanted = place?.file ?? model?.root.place.file;
  const file = useStore(({ readout }) =>
    [model, ...(readout?.crowds.map((crowd) => crowd.model) ?? [])]
      .flatMap((each) => each?.files ?? [])
      .find(({ name }) => name === wanted),
  );
  const lines = useMemo(
    () =>
      file?.text
        .replace(/^\uFEFF/, "")
        .trimEnd()
        .split(/\r\n?|\n/) ?? [],
    [file],
  );
  const marked = useRef<HTMLDivElement>(null);
  useEffect(() => void marked.current?.scrollIntoView({ block: "center" }), [place]);

  const first = Math.max((place?.line ?? 1) - MOST_LINES, 1);
  const shown = lines.slice(first - 1, first + 2 * MOST_LINES);
  const names = new Set([...(model?.files.map(({ name }) => name) ?? []), ...(wanted ? [wanted] : [])]);
  const placeAt = (name: string, line: number): Place => ({ file: name, line, column: 1, source: "" });
  // A file that was refused has lines that the running version lacks.
  const edited = place?.source && place.source.trim() !== lines[place.line - 1]?.trim();
  return (
    <>
      <div className="files">
        {[...names].map((name) => (
          <button
            key={name}
            title={name}
            aria-pressed={name === wanted}
            onClick={() => update({ place: placeAt(name, 0) })}
          >
            {fileName(name)}
          </button>
        ))}
      </div>
      {!file && <p className="hint">The text of this file is not at hand.</p>}
      {edited && (
        <p className="hint">
          {file && "Below is the version that runs. "}The line in question is: <code>{place.source.trim()}</code>
        </p>
      )}
      <div className="scroll source">
        {shown.map((text, index) => {
          const here = placeAt(file?.name ?? "", first + index);
          const fired = tests.some((test) => test.verdict === "fired" && sameLine(here, test.place));
          const current = sameLine(here, place);
          return (
            <div
              key={here.line}
              ref={current ? marked : null}
              aria-current={current}
              className={fired ? "fired" : undefined}
            >
              <span className="number">{here.line}</span>
              <code style={hanging(text)} className={text.trimStart().startsWith("#") ? "comment" : undefined}>
                {text}
              </code>
              {notices
                .filter((notice) => sameLine(here, notice.place))
                .map(({ id, severity, text }) => (
                  <p key={id} className={severity}>
                    {text}
                  </p>
                ))}
            </div>
          );
        })}
        {shown.length < lines.length && (
          <p className="hint">
            These are {shown.length} of {lines.length} lines.
          </p>
        )}
      </div>
    </>
  );
}
