import { useRef } from "react";

import { keyName, SHORTCUTS } from "./shortcuts";
import { Tool } from "./Tool";

const GROUPS = [...new Set(Object.values(SHORTCUTS).map((shortcut) => shortcut.group))];

export function Help() {
  const dialog = useRef<HTMLDialogElement>(null);
  return (
    <>
      <Tool action="help" onUse={() => dialog.current?.showModal()} />
      <dialog ref={dialog} className="help" aria-label="Keyboard shortcuts" onClick={() => dialog.current?.close()}>
        <h2>Keyboard shortcuts</h2>
        <div className="groups">
          {GROUPS.map((name) => (
            <section key={name}>
              <h3>{name}</h3>
              {Object.values(SHORTCUTS)
                .filter(({ group }) => group === name)
                .map(({ key, label }) => (
                  <p key={key}>
                    {label} <kbd>{keyName(key)}</kbd>
                  </p>
                ))}
            </section>
          ))}
        </div>
        <footer>
          Drag the chart or the world to move it, and turn the wheel to zoom. Drag the timeline to scrub; on its ruler
          the wheel zooms, and with Shift it slides. Click a transition or a tree node to see its source.
        </footer>
      </dialog>
    </>
  );
}
