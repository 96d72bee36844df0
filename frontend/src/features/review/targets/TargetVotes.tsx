/** Figure 13 of the paper: one target's skeletons side by side, and all of them in one picture. */

import type { DecisionView, ItemView, TargetView } from "../../../api/schema";
import { Figures } from "../../../ui/Figures";
import { formatDate, formatMeasure, plural } from "../../../ui/format";
import { RULES } from "../../datasets/choiceLabels";
import { Person } from "../../people/Person";
import type { Candidate, Comparison, Verdict } from "./candidates";
import { TargetPicture } from "./TargetPicture";

interface Props {
  item: ItemView;
  target: TargetView;
  /** The dataset's labels for strands. */
  labels: string[];
  comparison: Comparison;
  picked?: Candidate;
  onPick(candidate: Candidate): void;
  showsSupport: boolean;
  onToggleSupport(): void;
  /** Given when the picks can be accepted. */
  onAccept?(): void;
}

export const describeVerdict = ({ tips, unusable }: Verdict) =>
  unusable ? "unusable" : plural(tips.length, "endpoint");

export const hasSupport = ({ candidates, support }: Comparison) =>
  support.length > 1 && candidates.filter(({ choice }) => !choice.unusable).length > 1;

export function TargetVotes(props: Props) {
  const { item, target, labels, comparison, picked, onPick } = props;
  const { candidates, geometry } = comparison;
  const count = candidates.length + Number(hasSupport(comparison));
  return (
    <>
      {target.decision?.tree_faults ? (
        <p className="warning" role="status">
          {item.is_unchecked ? "The suggestion leaves" : "The votes leave"} a loop or a loose part,
          so this item has no GT yet. Choose Edit to make it a tree, or ask for more votes.
        </p>
      ) : (
        <small>{describeDecision(item, target)}</small>
      )}
      <div className="candidates" data-count={count > 4 ? "many" : count > 2 ? "some" : "few"}>
        {candidates.map((candidate, index) => {
          const { choice, hints, error, simplicity } = candidate;
          return (
            <figure key={candidate.key} className="card" data-chosen={candidate === picked}>
              <div className="row">
                <button
                  type="button"
                  className="pick"
                  aria-label={choice.unusable ? "Pick unusable" : `Pick skeleton ${index + 1}`}
                  aria-pressed={candidate === picked}
                  onClick={() => onPick(candidate)}
                >
                  {index < 9 && <kbd>{index + 1}</kbd>}
                </button>
                <span className="spacer" />
                {candidate.isSuggestion && <span className="badge">Suggested</span>}
                {candidate.isMerged && candidates.length > 1 && (
                  <span className="badge">Merged</span>
                )}
                {candidate.isDecided && (
                  <span className="badge" data-state="final">
                    Chosen
                  </span>
                )}
              </div>
              <TargetPicture
                {...{ item, geometry, labels }}
                verdict={choice}
                isFinal={candidate === picked}
              />
              <Figures
                of={
                  choice.unusable
                    ? { Unusable: plural(hints, "vote") }
                    : {
                        Hints: hints,
                        Error: formatMeasure(error),
                        SS: formatMeasure(simplicity, 3),
                        Ends: choice.tips.length,
                      }
                }
              />
              <figcaption className="voters">
                {candidate.voters.map((voter) => (
                  <Person key={voter.username} person={voter} />
                ))}
                {candidate.faults && (
                  <span className="badge doubtful">{candidate.faults.words}</span>
                )}
              </figcaption>
            </figure>
          );
        })}
        {hasSupport(comparison) && <Support {...props} />}
      </div>
      {comparison.earlier.length > 0 && <EarlierDecisions {...props} />}
    </>
  );
}

function describeDecision(item: ItemView, { decision, votes }: TargetView): string {
  if (!decision) {
    return item.state === "deciding"
      ? "Its decision is being made."
      : `${plural(votes.length, "vote")} so far, and no decision.`;
  }
  const hasMarkup =
    votes.length > 1 && votes.some((vote) => vote.crossings || vote.roots || vote.labels);
  const sentences = [
    describeRule(item, decision),
    decision.rule !== "review" &&
      hasMarkup &&
      `${decision.rule === "repaired" ? "Elsewhere, each" : "Each"} crossing, root and label was decided by majority.`,
    decision.reviewer && `Reviewed by ${decision.reviewer}.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

function describeRule(item: ItemView, { rule, unusable }: DecisionView): string {
  if (unusable) {
    return `${rule === "review" ? "A reviewer" : "Most voters"} found it unusable, so it has no GT.`;
  }
  const isProvisional = rule === "review" && !item.is_gold && item.votes < item.votes_wanted;
  return isProvisional
    ? "A reviewer chose this skeleton. It is used until the remaining votes arrive."
    : RULES[rule];
}

function EarlierDecisions({ item, labels, comparison, picked, onPick, onAccept }: Props) {
  const { earlier, geometry } = comparison;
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
                <button
                  type="button"
                  className="pick"
                  aria-label={`Pick earlier decision ${index + 1}`}
                  aria-pressed={isPicked}
                  onClick={() => onPick(candidate)}
                />
                <small>{formatDate(created_at, { withTime: true })}</small>
              </div>
              <TargetPicture
                {...{ item, geometry, labels }}
                verdict={candidate.choice}
                isFinal={isPicked}
              />
              <figcaption>
                {describeVerdict(candidate.choice)}, by{" "}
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

function layersOf(support: string[]) {
  const voters = support.length - 1;
  return support.flatMap((path, kept) => {
    const share = voters > 1 ? (kept - 1) / (voters - 1) : 1;
    const colour = `color-mix(in oklch increasing hue, var(--all) ${100 * share ** 2}%, var(--few))`;
    return path ? [{ path, kept, colour }] : [];
  });
}

export function SupportLayers({ support }: { support: string[] }) {
  return layersOf(support).map(({ path, kept, colour }) => (
    <path key={kept} className="layer" d={path} style={{ stroke: colour }} />
  ));
}

function Support({
  item,
  comparison: { geometry, support },
  showsSupport,
  onToggleSupport,
}: Props) {
  return (
    <figure className="card">
      <div className="row">
        <button
          type="button"
          className="pick"
          aria-label="Enlarge who kept what"
          aria-pressed={showsSupport}
          onClick={onToggleSupport}
        >
          <kbd>O</kbd>
        </button>
        <h3>Who kept what</h3>
      </div>
      <TargetPicture item={item} geometry={geometry}>
        <SupportLayers support={support} />
      </TargetPicture>
      <ul className="legend">
        {layersOf(support)
          .toReversed()
          .map(({ kept, colour }) => (
            <li key={kept}>
              <span style={{ background: colour }} /> {kept} of {support.length - 1}
            </li>
          ))}
      </ul>
    </figure>
  );
}
