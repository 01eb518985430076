import type { ReactNode } from "react";

export function Section({ title, note, children }: { title: string; note?: string; children: ReactNode }) {
  return (
    <details className="section" aria-label={title} open>
      <summary>
        {title} <small>{note}</small>
      </summary>
      {children}
    </details>
  );
}
