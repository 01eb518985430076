import { useSurface } from "./surface";

interface Props {
  name: "left" | "right" | "bottom";
  onMove: (by: number) => void;
}

const KEY_STEPS: Record<string, number> = { ArrowLeft: -16, ArrowUp: -16, ArrowRight: 16, ArrowDown: 16 };

export function Divider({ name, onMove }: Props) {
  const { ref, handlers } = useSurface<HTMLDivElement>({ onDrag: (by) => onMove(name === "bottom" ? by.y : by.x) });
  return (
    <div
      ref={ref}
      className={`divider ${name}`}
      role="separator"
      aria-label={`Resize the ${name} panel`}
      tabIndex={0}
      {...handlers}
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        handlers.onPointerDown(event);
      }}
      onKeyDown={(event) => onMove(KEY_STEPS[event.key] ?? 0)}
    />
  );
}
