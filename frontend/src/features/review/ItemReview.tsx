/** Shows one item's votes, with the buttons and keys that a manager reviews them with. */

import { Brush } from "lucide-react";
import { useMemo, useState } from "react";
import { useLocation } from "wouter";
import { api, bodyOf } from "../../api/client";
import type { DatasetView, ItemView } from "../../api/schema";
import { useSignedIn } from "../../saving/SignedIn";
import { useAction } from "../../ui/ActionButton";
import { Definitions, MEASURES } from "../../ui/Definitions";
import { ConfirmDialog } from "../../ui/dialogs/ConfirmDialog";
import { formatShare, plural } from "../../ui/format";
import { firstClick } from "../../ui/input/firstClick";
import { useInputGuard } from "../../ui/input/inputGuard";
import { keyName } from "../../ui/input/keyboard";
import { useKeys } from "../../ui/input/useKeys";
import { STATES } from "../datasets/choiceLabels";
import { withOptionLabels } from "../imports/optionLabels";
import { taskSourceOf } from "../tasks/requests";
import { actionsOn, type ReviewAction } from "./actions";
import { ConflictDialog } from "./ConflictDialog";
import { type Candidate, compare } from "./candidates";
import { atVersion, useSettlingOnChange } from "./itemVersion";
import { MendDialog } from "./mending/MendDialog";
import { RepairableShape } from "./RepairableShape";
import { TargetVotes } from "./TargetVotes";
import { useSendReview } from "./useSendReview";

const TERMS = {
  Hints: "The number of people who chose this skeleton.",
  Error: MEASURES.error,
  SS: MEASURES.simplicity,
  Ends: "The number of branch tips (endpoints).",
  Gold: "An item with a trusted skeleton, which is used to train people and to check their work.",
};

interface Props {
  item: ItemView;
  dataset: DatasetView;
  /** The review queue passes this, to move on to its next item. */
  onDone?(): void;
}

export function ItemReview({ item, dataset, onDone }: Props) {
  const [, navigate] = useLocation();
  const { outbox } = useSignedIn();
  const { mutate, isPending } = useAction();
  const [pickedKeys, setPickedKeys] = useState<Record<number, string>>({});
  const [active, setActive] = useState(0);
  // The action that awaits confirmation. It applies to the item's version when it was chosen.
  const [unconfirmed, setUnconfirmed] = useState<ReviewAction>();
  const sender = useSendReview(item);
  const comparisons = useMemo(() => item.targets.map(compare), [item.targets]);
  const picks = comparisons.map(
    ({ candidates, earlier }, index) =>
      [...candidates, ...earlier].find(({ key }) => key === pickedKeys[item.targets[index].id]) ??
      candidates.find(({ isDecided }) => isDecided),
  );
  const isManager = dataset.role === "manager";
  const [isMending, setIsMending] = useState(false);
  const mayMend = isManager && item.targets.length > 0 && item.state !== "preparing";
  // A study has no votes, and a review would change nothing in its report.
  const actions = isManager && !dataset.is_study ? actionsOn(item, picks, edit, sender.submit) : [];

  /** Opens the editor with the skeletons that are picked here, replacing any earlier draft. */
  async function edit() {
    const opened = await bodyOf(api.POST("/api/v1/items/{item_id}/review-task", atVersion(item)));
    const task = await taskSourceOf(dataset.id).readTask(opened.id);
    const targets = task.targets.map(({ id, suggested, markup }) => {
      const index = item.targets.findIndex((target) => target.id === id);
      return { id, ...(picks[index]?.choice ?? { tips: suggested, ...markup }) };
    });
    outbox.openQueue(task).add(task, { kind: "draft", answer: { targets } });
    navigate(`/datasets/${dataset.id}/prune/${task.id}?from=${onDone ? "review" : item.id}`);
  }
  function pick(index: number, candidate: Candidate) {
    setPickedKeys({ ...pickedKeys, [item.targets[index].id]: candidate.key });
    setActive(index);
  }
  function perform({ act, leavesQueue }: Pick<ReviewAction, "act" | "leavesQueue">) {
    if (isPending) return;
    mutate(async () => {
      if ((await act()) === false || !leavesQueue) return;
      setPickedKeys({});
      onDone?.();
    });
  }
  function run(action: ReviewAction) {
    if (action.warning) setUnconfirmed(action);
    else perform(action);
  }
  const accept = actions.find(({ key }) => key === "Enter");
  const numbered = isManager ? (comparisons[active]?.candidates.slice(0, 9) ?? []) : [];
  useInputGuard(onDone && item.id);
  useSettlingOnChange(item);
  useKeys({
    ...Object.fromEntries(
      numbered.map((candidate, index) => [index + 1, () => pick(active, candidate)]),
    ),
    ...Object.fromEntries(actions.map((action) => [action.key, () => run(action)])),
    b: () => setIsMending(mayMend),
    t: () => setActive((active + 1) % (item.targets.length || 1)),
  });

  const hasCandidates = comparisons.some(
    (comparison) => comparison.candidates.length || comparison.earlier.length,
  );
  const hasFlaws = item.repair_count > 0 || item.targets.some(({ flaws }) => flaws.length);
  const shape = <RepairableShape item={item} dataset={dataset} />;
  const isShapeFirst = (item.is_flagged && hasFlaws) || !hasCandidates;
  return (
    <div className="stack">
      <div className="row wrap">
        <ItemStatus item={item} hasVotes={!dataset.is_study} />
        {isManager && item.targets.length > 1 && hasCandidates && (
          <small>
            Press <kbd>T</kbd> to use the number keys on the next target
          </small>
        )}
        <span className="spacer" />
        {mayMend && (
          <button type="button" className="button" onClick={() => setIsMending(true)}>
            <Brush aria-hidden /> Mend <kbd aria-hidden>B</kbd>
          </button>
        )}
        {actions.map((action) => (
          <button
            key={action.label}
            type="button"
            className={action.key === "Enter" ? "button primary" : "button"}
            // The second half of a double click would act on the next item, unseen.
            onClick={firstClick(() => run(action))}
          >
            <action.icon aria-hidden /> {action.label} <kbd aria-hidden>{keyName(action.key)}</kbd>
          </button>
        ))}
      </div>
      {item.failure && <p className="error">{withOptionLabels(item.failure)}</p>}
      {item.is_decided_early && (
        <p className="muted">A manager decided it early, without waiting for all its votes.</p>
      )}
      {item.is_outlined_by_model && (
        <p className="muted">A model made its outlines, and no person has checked them.</p>
      )}
      {item.flags.map(({ username, reason }) => (
        <p key={username} className="warning">
          Flagged by <bdi>{username}</bdi>: {reason}
        </p>
      ))}
      {isShapeFirst && shape}
      {hasCandidates &&
        item.targets.map((target, index) => (
          <TargetVotes
            key={target.id}
            item={item}
            target={target}
            labels={dataset.labels ?? []}
            comparison={comparisons[index]}
            picked={picks[index]}
            hasKeys={index === active}
            onPick={isManager ? (candidate) => pick(index, candidate) : undefined}
            onAccept={accept && (() => run(accept))}
          />
        ))}
      {hasCandidates && <Definitions of={TERMS} />}
      {!isShapeFirst && hasFlaws && isManager && (
        <details open={item.repair_count > 0}>
          <summary>
            Fill a hole or drop a speck{item.repair_count > 0 && ", or undo the repairs"}
          </summary>
          {shape}
        </details>
      )}
      {isMending && <MendDialog item={item} onClose={() => setIsMending(false)} />}
      {isManager && sender.conflict && (
        <ConflictDialog
          key={item.version}
          item={item}
          labels={dataset.labels ?? []}
          mine={sender.conflict}
          onUseMine={(review) =>
            perform({ act: () => sender.overwrite(review), leavesQueue: true })
          }
          onLeave={() => {
            setPickedKeys({});
            mutate(sender.discard);
          }}
          onClose={sender.close}
        />
      )}
      {unconfirmed?.warning && (
        <ConfirmDialog
          title={`${unconfirmed.label}?`}
          action={unconfirmed.warning.action}
          onConfirm={() => perform(unconfirmed)}
          onClose={() => setUnconfirmed(undefined)}
        >
          <p>{unconfirmed.warning.text}</p>
        </ConfirmDialog>
      )}
    </div>
  );
}

function ItemStatus({ item, hasVotes }: { item: ItemView; hasVotes: boolean }) {
  const { votes, votes_wanted: wanted } = item;
  return (
    <>
      <span className="badge" data-state={item.state}>
        {item.is_gold
          ? "Gold"
          : item.is_reviewed && item.state !== "aside"
            ? "Reviewed"
            : STATES[item.state]}
      </span>
      {hasVotes && item.targets.length > 0 && (
        <span className="muted">
          {votes < wanted ? `${votes} of ${plural(wanted, "vote")}` : plural(votes, "vote")}
          {item.agreement !== null && `, agreement ${formatShare(item.agreement)}`}
        </span>
      )}
    </>
  );
}
