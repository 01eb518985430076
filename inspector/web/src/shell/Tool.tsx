import { Icon, type IconName } from "./Icon";
import { keyName, SHORTCUTS, useShortcut, type Action } from "./shortcuts";

interface Props {
  action: Action;
  onUse: () => unknown;
  icon?: IconName;
  disabled?: boolean;
  pressed?: boolean;
}

/** A button together with its shortcut. */
export function Tool({ action, onUse, icon, disabled, pressed }: Props) {
  const shortcut = SHORTCUTS[action];
  useShortcut(action, () => disabled || onUse());
  return (
    <button
      className={`tool tool-${action}`}
      title={`${shortcut.label} (${keyName(shortcut.key)})`}
      aria-label={shortcut.label}
      aria-pressed={pressed}
      disabled={disabled}
      onClick={() => onUse()}
    >
      <Icon name={icon ?? shortcut.icon ?? "idle"} />
    </button>
  );
}
