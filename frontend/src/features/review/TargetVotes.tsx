/** Figure 13 of the paper: one target's skeletons side by side, and all of them in one picture. */

import type { DecisionView, ItemView, TargetView } from "../../api/schema";
import { LABEL_COLOURS } from "../../editor/shared/canvas/palette";
import { Figures } from "../../ui/Figures";
import { formatDate, formatMeasure, plural } from "../../ui/format";
import { SketchPicture } from "../../ui/SketchPicture";
import { RULES } from "../datasets/choiceLabels";
import { Person } from "../people/Person";
import type { Candidate, Comparison } from "./candidates";

interface Props {
  item: ItemView;
  target: TargetView;
  /** The dataset's labels for strands. */
  labels: string[];
  comparison: Comparison;
  picked?: Candidate;
  /** Whether the number keys pick among these. */
  hasKeys: boolean;
  onPick?(candidate: Candidate): void;
  /** Given when the picks can be accepted. */
  onAccept?(): void;
}

export function TargetVotes(props: Props) {
  const { item, target, comparison, picked, hasKeys, onPick } = props;
  const { decision, votes, sketch } = target;
  const { candidates, support } = comparison;
  const hasMarkup =
    votes.length > 1 && votes.some((vote) => vote.crossings || vote.roots || vote.labels);
  return (
    <section className="stack tight">
      <p className="muted">
        {target.label && <strong>{target.label}: </strong>}
        {decision
          ? describeRule(item, decision)
          : item.state === "deciding"
            ? "Its decision is being made."
            : `${plural(votes.length, "vote")} so far, and no decision.`}
        {decision &&
          decision.rule !== "review" &&
          hasMarkup &&
          " Each crossing, root and label was decided by majority."}
        {decision?.reviewer && ` Reviewed by ${decision.reviewer}.`}
      </p>
      <div className="candidates">
        {candidates.length > 1 && votes.length > 0 && (
          <Overlay item={item} target={target} support={support} />
        )}
        {candidates.map((candidate, index) => (
          <figure key={candidate.key} className="card" data-chosen={candidate === picked}>
            <div className="row">
              {onPick && (
                <button
                  type="button"
                  className="pick"
                  aria-label={`Pick skeleton ${index + 1}`}
                  aria-pressed={candidate === picked}
                  onClick={() => onPick(candidate)}
                >
                  {hasKeys && index < 9 && <kbd>{index + 1}</kbd>}
                </button>
              )}
              <span className="spacer" />
              {candidate.isMerged && candidates.length > 1 && <span className="badge">Merged</span>}
              {candidate.isDecided && (
                <span className="badge" data-state="final">
                  Chosen
                </span>
              )}
            </div>
            <SketchPicture
              item={item}
              sketches={[{ ...sketch, skeleton: candidate.path }]}
              isFinal={candidate === picked}
            >
              <MarkupLayers {...candidate.markup} names={props.labels} />
            </SketchPicture>
            <Figures
              of={{
                Hints: candidate.hints,
                Error: formatMeasure(candidate.error),
                SS: formatMeasure(candidate.simplicity, 3),
                Ends: candidate.choice.tips.length,
              }}
            />
            <figcaption className="voters">
              {candidate.voters.map((voter) => (
                <Person key={voter.username} person={voter} />
              ))}
            </figcaption>
          </figure>
        ))}
      </div>
      {comparison.earlier.length > 0 && <EarlierDecisions {...props} />}
    </section>
  );
}

export function MarkupLayers({
  crossings,
  roots,
  labels,
  names,
}: Candidate["markup"] & { names: string[] }) {
  return (
    <>
      {labels.map(([label, path]) => (
        <path
          key={label}
          className="layer labelled"
          d={path}
          style={{ stroke: LABEL_COLOURS[names.indexOf(label)] }}
        />
      ))}
      {crossings && <path className="layer dots crossings" d={crossings} />}
      {roots && <path className="layer dots roots" d={roots} />}
    </>
  );
}

function describeRule(item: ItemView, { rule }: DecisionView): string {
  const isProvisional = rule === "review" && !item.is_gold && item.votes < item.votes_wanted;
  return isProvisional
    ? "A reviewer chose this skeleton. It is used until the remaining votes arrive."
    : RULES[rule];
}

function EarlierDecisions({
  item,
  target,
  comparison: { earlier },
  picked,
  onPick,
  onAccept,
}: Props) {
  return (
    <details>
      <summary>{plural(earlier.length, "earlier decision")}</summary>
      <div className="candidates earlier">
        {earlier.map((candidate, index) => {
          const { created_at, reviewer, rule, votes } = candidate.decision;
          const isPicked = candidate === picked;
          return (
            <figure key={candidate.key} className="card" data-chosen={isPicked}>
              <div className="row">
                {onPick && (
                  <button
                    type="button"
                    className="pick"
                    aria-label={`Pick earlier decision ${index + 1}`}
                    aria-pressed={isPicked}
                    onClick={() => onPick(candidate)}
                  />
                )}
                <small>{formatDate(created_at, { withTime: true })}</small>
              </div>
              <SketchPicture
                item={item}
                sketches={[{ ...target.sketch, skeleton: candidate.path }]}
                isFinal={isPicked}
              />
              <figcaption>
                {plural(candidate.choice.tips.length, "endpoint")}, by{" "}
                {reviewer ? (
                  <bdi>{reviewer}</bdi>
                ) : (
                  `the “${rule}” rule, from ${plural(votes, "vote")}`
                )}
              </figcaption>
              {isPicked && onAccept && (
                <button type="button" className="button small primary" onClick={onAccept}>
                  Accept it again
                </button>
              )}
            </figure>
          );
        })}
      </div>
    </details>
  );
}

function Overlay({
  item,
  target,
  support,
}: {
  item: ItemView;
  target: TargetView;
  support: string[];
}) {
  const voters = support.length - 1;
  const layers = support.flatMap((path, kept) => {
    const share = voters > 1 ? (kept - 1) / (voters - 1) : 1;
    const colour = `color-mix(in oklch increasing hue, var(--all) ${100 * share ** 2}%, var(--few))`;
    return path ? [{ path, kept, colour }] : [];
  });
  return (
    <figure className="card">
      <h3>Who kept what</h3>
      <SketchPicture item={item} sketches={[{ ...target.sketch, skeleton: "" }]}>
        {layers.map(({ path, kept, colour }) => (
          <path key={kept} className="layer" d={path} style={{ stroke: colour }} />
        ))}
      </SketchPicture>
      <ul className="legend">
        {layers.toReversed().map(({ kept, colour }) => (
          <li key={kept}>
            <span style={{ background: colour }} /> {kept} of {voters}
          </li>
        ))}
      </ul>
    </figure>
  );
}
