import { SourceTab } from "../agent/SourceTab";
import { WhyTab } from "../agent/WhyTab";
import { ControlsTab } from "../controls/ControlsTab";
import { update, useStore, type State } from "../data/store";
import { SHORTCUTS, useShortcut } from "./shortcuts";

function Tab({ tab }: { tab: State["tab"] }) {
  const selected = useStore((state) => state.tab === tab);
  const { label, key } = SHORTCUTS[tab];
  useShortcut(tab, () => update({ tab }));
  return (
    <button role="tab" aria-selected={selected} title={`${label} (${key})`} onClick={() => update({ tab })}>
      {label}
    </button>
  );
}

export function SidePanel() {
  const tab = useStore((state) => state.tab);
  const live = useStore(({ status }) => status?.live);
  return (
    <section className="panel side-panel" aria-label="Details">
      <header role="tablist">
        <Tab tab="why" />
        <Tab tab="source" />
        {live && <Tab tab="controls" />}
      </header>
      {tab === "why" ? <WhyTab /> : tab === "source" ? <SourceTab /> : <ControlsTab />}
    </section>
  );
}
