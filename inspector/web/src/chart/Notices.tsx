import { useState } from "react";

import { plural } from "../data/format";
import type { Notice } from "../data/protocol";
import { update, useStore } from "../data/store";
import { Icon } from "../shell/Icon";
import { AgentLink, PlaceLink } from "../shell/links";
import { worstOf } from "./marks";

function NoticeRow({ notice: { kind, severity, text, behavior, state, place, agent } }: { notice: Notice }) {
  return (
    <li onClick={() => behavior !== undefined && update({ behavior, picked: state ?? null })}>
      <span className={severity}>
        <Icon name={severity} />
      </span>
      <small>{kind === "reload" && severity === "error" ? "not reloaded" : kind}</small>
      <span className="text">{text}</span>
      {agent && <AgentLink agent={agent} />}
      {place && <PlaceLink place={place} />}
    </li>
  );
}

/** Reloads, findings and faults, newest first. Once closed, it opens again for a new one. */
export function Notices() {
  const notices = useStore(({ status }) => status?.notices)?.toSorted((a, b) => b.id - a.id) ?? [];
  const [closedAt, setClosedAt] = useState<number>();
  const newest = notices[0]?.id;
  if (newest === undefined) return null;
  const open = closedAt !== newest;
  const worst = worstOf(notices);
  return (
    <div className="notices">
      <button aria-expanded={open} onClick={() => setClosedAt(open ? newest : undefined)}>
        <Icon name={open ? "down" : "right"} /> {plural(notices.length, "notice")}
        {!open && (
          <span className={worst}>
            <Icon name={worst} />
          </span>
        )}
      </button>
      {open && (
        <ul aria-label="Notices">
          {notices.map((notice) => (
            <NoticeRow key={notice.id} notice={notice} />
          ))}
        </ul>
      )}
    </div>
  );
}
