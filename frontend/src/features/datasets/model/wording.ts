/** Says in plain words what a dataset's model is doing, and what to make of its figures. */

import type { BulkAcceptanceView, Corrections, ModelStatus, ModelView } from "../../../api/schema";
import { formatCount, formatShare, plural } from "../../../ui/format";

export const LEARN = {
  label: "Learn from finished pictures",
  help: "A model trains on the outlines that people have finished, and proposes the others. It trains again as more are finished.",
};

const FEWEST_TO_ADVISE = 3;
// Corrections are few if they are at most this many, or this share of the work without a model.
const FEW_CORRECTIONS = 2;
const SMALL_SHARE = 0.1;

export const isBusy = ({ state }: ModelStatus) =>
  ["queued", "training", "proposing"].includes(state);

export const isUnderWay = ({ progress, unfinished }: BulkAcceptanceView) =>
  progress !== null || unfinished > 0;

export const formatCorrections = (mean: number) =>
  formatCount(mean < 10 ? Number(mean.toFixed(1)) : Math.round(mean));

const MOST_COUNTED = 1000; // the server stops counting finished pictures there

/** `remaining` counts the pictures that await an outline. */
export function describeState(status: ModelStatus, remaining: number): string {
  const { state, current, finished_pictures: finished, unproposed } = status;
  switch (state) {
    case "off":
      if (!current) return LEARN.help;
      return current.is_given
        ? "It uses a model that it was given, which proposes outlines and learns nothing new."
        : "Learning is off. The proposals that the model has made stay, and it makes no more.";
    case "no_worker":
      return "This server has no worker that can run models, so people outline without one.";
    case "queued":
      return "Getting ready. If the server is training another model, that one finishes first.";
    case "training":
      return `Training, with ${finished < MOST_COUNTED ? "" : "at least "}${plural(finished, "picture")} finished so far. People can go on working.`;
    case "proposing":
      return unproposed
        ? `Proposing outlines: ${formatCount(Math.max(remaining - unproposed, 0))} of ${plural(Math.max(remaining, unproposed), "picture")}.`
        : "Scoring the model on the finished pictures.";
    case "failed":
      return `The model's last job failed. ${status.failure ?? ""}`.trim();
    case "cancelled":
      return "The training was cancelled. The next one starts when another picture is finished.";
    case "waiting":
      if (current) {
        return remaining
          ? "The model has proposed outlines for the remaining pictures. It trains again as more are finished."
          : "No picture awaits an outline. The model will propose for any that you add.";
      }
      return finished
        ? "Waiting for a finished picture in which something is outlined, outside the splits val and test."
        : "Waiting for a first finished picture. Outline one, and training starts. Those in the splits val and test do not count.";
  }
}

/** What became of the latest model, if it had to be compared with the one in use. */
export function describeComparison({ models, current }: ModelStatus): string | undefined {
  const latest = models.at(-1);
  if (!(latest && current)) return undefined;
  const subject = latest.is_given ? "The model that it was given" : "A new model";
  if (latest.state === "candidate") {
    return `${subject} waits to be compared with the one in use. That takes a finished picture that neither has trained on.`;
  }
  if (latest.compared_score === null) return undefined;
  if (latest.state === "rejected")
    return `${subject} scored ${scores(latest)}, so the old one was kept.`;
  if (latest.state === "current")
    return `${subject} scored ${scores(latest)}, and replaced the old one.`;
  return undefined;
}

function scores({ compared_score, rival_score, compared_pictures }: ModelView): string {
  const precise = (score: number | null) => `${(100 * (score ?? 0)).toFixed(1)}%`;
  const differ = formatShare(compared_score) !== formatShare(rival_score);
  const [mine, theirs] = [compared_score, rival_score].map(differ ? formatShare : precise);
  return `${mine} against ${theirs} on ${plural(compared_pictures, "picture")}`;
}

export interface Advice {
  areFew: boolean;
  text: string;
}

export function adviceOn({ recent, by_start }: Corrections): Advice {
  if (!recent || recent.pictures < FEWEST_TO_ADVISE) {
    const lacking = plural(
      FEWEST_TO_ADVISE - (recent?.pictures ?? 0),
      recent ? "more picture" : "picture",
    );
    return {
      areFew: false,
      text: `Correct the model's outlines on ${lacking} to see how good they are, before you accept the rest.`,
    };
  }
  const unaided = (by_start.nothing ?? by_start.filter)?.corrections;
  const areFew = recent.corrections <= Math.max(FEW_CORRECTIONS, SMALL_SHARE * (unaided ?? 0));
  const mean = formatCorrections(recent.corrections);
  const needed = `The last ${recent.pictures} pictures needed ${mean} ${mean === "1" ? "correction" : "corrections"} each`;
  const against = unaided ? `, against ${formatCorrections(unaided)} without the model` : "";
  const verdict = areFew
    ? "That is few. If such errors do not matter for your purpose, you can accept the rest."
    : "The remaining pictures would keep errors like those, so it is worth correcting more.";
  return { areFew, text: `${needed}${against}. ${verdict}` };
}

type Left = BulkAcceptanceView["left"];

export const LEFT_BECAUSE = {
  sent_back: "sent back to be outlined again",
  flagged: "flagged",
  drafted: "with someone's unfinished outline",
  open: "open in someone's editor",
  own: "open in your own editor",
  uploaded: "with proposals that were uploaded",
  unproposed: "for which the model has not proposed yet",
  empty: "in which the model found nothing",
};

export function listLeft(left: Left): string[] {
  return Object.entries(LEFT_BECAUSE).flatMap(([reason, text]) =>
    left[reason] ? `${plural(left[reason], "picture")} ${text}` : [],
  );
}

export function describeAcceptance(acceptance: BulkAcceptanceView): string {
  const { state, accepted, restored, unfinished, unchecked, no_tree, failed } = acceptance;
  if (state === "running") return `Accepting: ${plural(accepted, "picture")} so far.`;
  if (state === "undoing") return `Undoing: ${plural(restored, "picture")} so far.`;
  const kept = accepted - restored;
  const sentences = [
    state === "failed" && `It stopped before the end. ${acceptance.failure ?? ""}`.trim(),
    state === "undone"
      ? `Undone: ${plural(restored, "picture")} went back to be outlined.`
      : `Accepted ${plural(accepted, "picture")}.`,
    state === "undone" &&
      kept > 0 &&
      `${formatCount(kept)} did not, because of what people have done with them since.`,
    unfinished > 0 && `Skeletons are being computed for ${formatCount(unfinished)}.`,
    unchecked > 0 && `Final and unchecked: ${formatCount(unchecked)}.`,
    no_tree > 0 && `Not a tree, and so waiting under Review: ${formatCount(no_tree)}.`,
    failed > 0 && `Failed: ${formatCount(failed)}.`,
  ];
  return sentences.filter(Boolean).join(" ");
}
