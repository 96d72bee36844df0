/** Works out what a repair would do to a shape, and to the work that was done on it. */

import type { FixProposalView, ItemView } from "../../../api/schema";
import type { ShapePoint } from "../../../editor/shared/points";
import { plural } from "../../../ui/format";

const LIST = new Intl.ListFormat("en-GB");
const DEEDS: Record<FixProposalView["tools"][number], string> = {
  knife: "parted it with the knife",
  bridge: "bridged a gap",
  fill: "filled a hole",
  drop: "dropped a part",
};

type Contour = ShapePoint[];
type Pixel = readonly [number, number];

/** The contours that are left once the hole or the part at `pixel` has joined its neighbours. */
export function contoursWithout(contours: Contour[], pixel: Pixel): Contour[] {
  const top = (contour: Contour) => firstPixel(contour)[1];
  const around = contours.filter((contour) => encloses(contour, pixel));
  const repaired = around.sort((a, b) => top(a) - top(b)).at(-1);
  if (!repaired) return contours;
  const inner = contours.filter((c) => !around.includes(c) && encloses(repaired, firstPixel(c)));
  // An island in a filled hole becomes part of the body, and the island's own holes stay.
  const touching = inner.filter((c) => !inner.some((o) => o !== c && encloses(o, firstPixel(c))));
  return contours.filter((contour) => contour !== repaired && !touching.includes(contour));
}

/** Contours run along the sides of pixels, so a pixel's centre is never on one. */
function encloses(contour: Contour, [x, y]: Pixel): boolean {
  const crossed = contour.filter((from, index) => {
    const to = contour[(index + 1) % contour.length];
    return from.x > x && from.y > y !== to.y > y;
  });
  return crossed.length % 2 === 1;
}

/** The leftmost pixel of the top row inside it. */
function firstPixel(contour: Contour): Pixel {
  const { x, y } = contour.reduce((a, b) => ((b.y - a.y || b.x - a.x) < 0 ? b : a));
  return [x + 0.5, y + 0.5];
}

/** What stops counting if the shape changes, such as "its 3 votes and its review", or "". */
export function describeWorkAtStake(
  item: Pick<ItemView, "votes" | "is_reviewed" | "is_gold">,
): string {
  const parts = [
    item.votes > 0 && `its ${plural(item.votes, "vote")}`,
    item.is_reviewed && "its review",
    item.is_gold && "its gold mark",
  ];
  return LIST.format(parts.filter((part) => part !== false));
}

export const describeTools = (tools: FixProposalView["tools"]) =>
  LIST.format(new Set(tools.map((tool) => DEEDS[tool])));

/** Says whose work would stop counting if the fix were accepted. */
export function describeCost(
  { votes, ends_review }: Pick<FixProposalView, "votes" | "ends_review">,
  { is_gold }: Pick<ItemView, "is_gold">,
): string {
  const names = (isCarried: boolean) =>
    (votes ?? []).filter((vote) => vote.is_carried === isCarried).map((vote) => vote.username);
  const [lost, carried] = [names(false), names(true)];
  const costs = [
    lost.length > 0 && `${plural(lost.length, "vote")} (${lost.join(", ")})`,
    ends_review && "the review",
    ends_review && is_gold && "the gold mark",
  ].filter((cost) => cost !== false);
  const sentences = [
    costs.length > 0 ? `It would cost ${LIST.format(costs)}.` : votes && "It would cost no vote.",
    carried.length > 0 && `${plural(carried.length, "vote")} would still count.`,
    !votes && "Votes that edited the changed part would stop counting.",
  ];
  return sentences.filter(Boolean).join(" ");
}
