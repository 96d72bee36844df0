/** Explanations of measures that several pages show. */
export const MEASURES = {
  error:
    "Reconstruction error, the share of the shape's area that the skeleton does not cover. Lower is better.",
  simplicity: "Skeleton simplicity, from 0 to 1. Higher is simpler.",
};

/** Explains the terms of a page in visible text, since a phone shows no tooltips. */
export function Definitions({ of }: { of: Record<string, string> }) {
  return (
    <ul className="definitions" aria-label="What the terms mean">
      {Object.entries(of).map(([term, meaning]) => (
        <li key={term}>
          <dfn>{term}:</dfn> {meaning}
        </li>
      ))}
    </ul>
  );
}
