import type { ReactNode } from "react";

/** A row of labelled numbers. One that is null is left out. */
export function Figures({ of, large }: { of: Record<string, ReactNode>; large?: boolean }) {
  return (
    <dl className={large ? "figures" : "measures"}>
      {Object.entries(of).map(
        ([label, value]) =>
          value !== null && (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
