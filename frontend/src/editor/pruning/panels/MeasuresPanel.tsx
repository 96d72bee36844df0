import { ChevronDown, SlidersHorizontal } from "lucide-react";
import { type KeyboardEvent, memo, useState } from "react";
import { formatLength, formatMeasure } from "../../../ui/format";
import { useLastKnown } from "../../../ui/hooks/useLastKnown";
import { useControls } from "../../shared/panels/CommandButton";
import type { PruneControls } from "../commands";
import type { SkeletonEditor } from "../model/skeletonEditor";
import type { State } from "../model/targetHistory";

export interface Expansion {
  /** On a phone, the plot and the view settings show only on request. */
  isExpanded: boolean;
  onExpand(isExpanded: boolean): void;
}

export function ExpandButton({ isExpanded, onExpand }: Expansion) {
  return (
    <button
      type="button"
      className="icon-button narrow-only"
      aria-label="More controls"
      aria-expanded={isExpanded}
      onClick={() => onExpand(!isExpanded)}
    >
      {isExpanded ? <ChevronDown aria-hidden /> : <SlidersHorizontal aria-hidden />}
    </button>
  );
}

export function MeasuresPanel(expansion: Expansion) {
  const { editor } = useControls<PruneControls>();
  const { skeleton } = editor.target;
  // A large target is measured a moment after its edit, so the last measures are shown until then.
  const state = useLastKnown(
    Number.isNaN(editor.target.state.error) ? undefined : editor.target.state,
  );
  return (
    <section className="panel" aria-label="Measures">
      <div className="row">
        <dl className="measures">
          <div title="Reconstruction error: the share of the shape's area that the skeleton does not cover">
            <dt>Error (RE)</dt>
            <dd className="main-measure">{formatMeasure(state.error)}</dd>
          </div>
          <div title="Skeleton simplicity: from 0 to 1, and higher for a simpler skeleton">
            <dt>Simplicity (SS)</dt>
            <dd>{formatMeasure(state.simplicity, 3)}</dd>
          </div>
          <div>
            <dt>Endpoints</dt>
            <dd>{skeleton.tips.length}</dd>
          </div>
        </dl>
        <ExpandButton {...expansion} />
      </div>
      <small className="explanation">
        RE is the share of the area left uncovered. Higher SS is simpler.
      </small>{" "}
      {editor.setup.unit !== "px" && <BranchSize editor={editor} />}
      <HistoryPlot editor={editor} current={state} />
    </section>
  );
}

function BranchSize({ editor: { hover, selection, target, setup } }: { editor: SkeletonEditor }) {
  const branch = hover && "branch" in hover ? hover.branch : selection.at(-1);
  const size = branch && !target.isStale && target.network.branchSizeAt(branch.segments[0]);
  return (
    <small>
      {size
        ? `${formatLength(size.length, setup)} long, ${formatLength(size.width, setup)} wide`
        : "Point at a branch to see its size."}
    </small>
  );
}

const MIN_COLUMNS = 10;

function moveFocus({ key, currentTarget: button }: KeyboardEvent): void {
  const buttons = [...(button.parentElement?.querySelectorAll("button") ?? [])];
  const at = buttons.indexOf(button as HTMLButtonElement);
  const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: buttons.length - 1 }[key];
  buttons[to ?? at]?.focus();
}

/**
 * The error of every state so far. Each column is a button that brings its state back. Tab stops
 * at one of them, and the arrows go on from there.
 */
const HistoryPlot = memo(function HistoryPlot({
  editor,
  current,
}: {
  editor: SkeletonEditor;
  current: State;
}) {
  const { states } = editor.target;
  const [focused, setFocused] = useState<number>();
  const tabStop = focused ?? states.indexOf(current);
  const highest = Math.max(...states.map((state) => state.error || 0), 0.005) * 1.15;
  const columns = Math.max(states.length, MIN_COLUMNS);
  let level = current.error; // also used for a state that was never measured
  const points = states.map(({ error }, index) => {
    level = Number.isNaN(error) ? level : error;
    return { index, error, x: (100 * (index + 0.5)) / columns, y: 94 - (88 * level) / highest };
  });
  return (
    <figure className="collapsible">
      <div className="history-plot" role="toolbar" aria-label="History">
        <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
          <polyline points={points.map(({ x, y }) => `${x},${y}`).join(" ")} />
        </svg>
        {points.map(({ index, error, y }) => (
          <button
            key={index}
            type="button"
            tabIndex={index === tabStop ? 0 : -1}
            style={{ width: `${100 / columns}%` }}
            aria-current={states[index] === current}
            title={`State ${index + 1}${Number.isNaN(error) ? "" : `: RE ${formatMeasure(error)}`}`}
            onClick={() => editor.revisit(index)}
            onKeyDown={moveFocus}
            onFocus={() => setFocused(index)}
            onBlur={() => setFocused(undefined)}
          >
            <span style={{ top: `${y}%` }} />
          </button>
        ))}
      </div>
      <figcaption>The error after each edit. Pick a dot to go back.</figcaption>
    </figure>
  );
});
