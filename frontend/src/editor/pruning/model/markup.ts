/**
 * Markup is what a network's skeleton has besides its tips. Each set is sorted, and is empty for a
 * shape.
 */
import { nonEmptyFields } from "../../../api/fields";
import type { Markup as ApiMarkup, TargetTips } from "../../../api/schema";
import { sorted, type Tips, without } from "../geometry/axis";

/** Two segments, the lower first. */
export type SegmentPair = [number, number];

type Fields = ApiMarkup & Omit<TargetTips, "id" | "tips" | "unusable">;
/** Every field is required, so when the API gains one, tsc lists each function that lacks it. */
export type Markup = Required<Fields>;

/** A skeleton in the form in which an answer, a vote or a decision stores it. */
export type Choice = Fields & { tips: Tips };

export const NO_MARKUP: Markup = { cuts: [], crossings: [], roots: [], labels: {} };

export function fullMarkup({ cuts = [], crossings = [], roots = [], labels = {} }: Fields): Markup {
  return { cuts, crossings, roots, labels };
}

/** The markup without its empty sets, as the server stores it. */
export function compactMarkup(markup: Fields): Fields {
  const full = fullMarkup(markup);
  const labels = Object.entries(full.labels).filter(([, segments]) => segments.length);
  labels.sort(([a], [b]) => (a < b ? -1 : 1));
  return nonEmptyFields({ ...full, labels: Object.fromEntries(labels) });
}

/** Two skeletons have the same key only if they are the same. */
export function choiceKey(choice: Choice): string {
  return JSON.stringify([choice.tips, ...Object.entries(compactMarkup(choice))]);
}

/**
 * The part of the markup that lies on the skeleton. The rest comes back if its branch is grown
 * again.
 */
export function markupOnSkeleton(markup: Markup, tips: Tips, kept: Uint8Array): Markup {
  const labels = Object.entries(markup.labels);
  return {
    cuts: markup.cuts,
    crossings: markup.crossings.filter(([a, b]) => kept[a] && kept[b]),
    roots: without(markup.roots, without(markup.roots, tips)),
    labels: Object.fromEntries(
      labels.map(([name, segments]) => [name, segments.filter((s) => kept[s])]),
    ),
  };
}

export const pairOf = (a: number, b: number): SegmentPair => (a < b ? [a, b] : [b, a]);

// An axis has far fewer segments than this, so a pair is one number.
const SPAN = 2 ** 20;
export const pairKey = ([a, b]: SegmentPair) => a * SPAN + b;

export function sortedPairs(pairs: readonly SegmentPair[]): SegmentPair[] {
  return [...new Map(pairs.map((pair) => [pairKey(pair), pair]))]
    .sort(([a], [b]) => a - b)
    .map(([, pair]) => pair);
}

/**
 * Keeps the cuts and crossings that only one of the two markups has. Applying it twice gives the
 * original markup.
 */
export function toggleAgainst(markup: Markup, other: Markup): Markup {
  return {
    ...markup,
    cuts: sorted(inOnlyOne(markup.cuts, other.cuts, (cut) => cut)),
    crossings: sortedPairs(inOnlyOne(markup.crossings, other.crossings, pairKey)),
  };
}

function inOnlyOne<T>(a: T[], b: T[], key: (value: T) => number): T[] {
  if (a === b) return [];
  const [inA, inB] = [new Set(a.map(key)), new Set(b.map(key))];
  return [
    ...a.filter((value) => !inB.has(key(value))),
    ...b.filter((value) => !inA.has(key(value))),
  ];
}
