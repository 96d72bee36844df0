interface Props {
  offset: number;
  size: number;
  hasMore: boolean;
  onChange(offset: number): void;
}

export function Pager({ offset, size, hasMore, onChange }: Props) {
  if (!offset && !hasMore) return null;
  const turn = (label: string, step: number, isPossible: boolean) => (
    <button
      type="button"
      className="button small"
      disabled={!isPossible}
      onClick={() => onChange(offset + step)}
    >
      {label}
    </button>
  );
  return (
    <div className="row end">
      {turn("Previous", -size, offset > 0)}
      <span className="muted">Page {offset / size + 1}</span>
      {turn("Next", size, hasMore)}
    </div>
  );
}
