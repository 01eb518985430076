// Colour tells the state of an agent, and shape its behaviour. Each shape fits a circle of about radius 1.
const SHAPES = [
  "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0",
  "M0-1.25 1.2.9h-2.4z",
  "M-.88-.88H.88V.88H-.88z",
  "M0-1.25 1.25 0 0 1.25-1.25 0z",
  "M0 1.25 1.2-.9h-2.4z",
  "M-.4-1.15h.8v.75h.75v.8H.4v.75h-.8V.4h-.75v-.8h.75z",
];

export const shapeOf = (index: number) => SHAPES[index % SHAPES.length];

export function Shape({ index }: { index: number }) {
  return (
    <svg className="shape" viewBox="-1.3 -1.3 2.6 2.6" aria-hidden>
      <path d={shapeOf(index)} />
    </svg>
  );
}
