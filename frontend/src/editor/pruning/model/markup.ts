/**
 * Markup is what a network's skeleton has besides its tips. Each set is sorted, and is empty for a
 * shape.
 */
import { nonEmptyFields } from "../../../api/fields";
import type { Markup as ApiMarkup, TargetTips } from "../../../api/schema";
import { sorted, type Tips } from "../geometry/axis";

/** Two segments, the lower first. */
export type SegmentPair = [number, number];

type Fields = ApiMarkup & Omit<TargetTips, "id" | "tips" | "unusable">;
/** Every field is required, so when the API gains one, tsc lists each function that lacks it. */
export type Markup = Required<Fields>;

/** A skeleton in the form in which an answer, a vote or a decision stores it. */
export type Choice = Fields & { tips: Tips };

export function fullMarkup(fields: Fields): Markup {
  const { cuts = [], crossings = [], roots = [], labels = {} } = fields;
  const { continuations = [], breaks = [] } = fields;
  return { cuts, crossings, roots, labels, continuations, breaks };
}

export const NO_MARKUP = fullMarkup({});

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
export function markupOnSkeleton(markup: Markup, kept: Uint8Array, degrees: Uint16Array): Markup {
  const isKept = ([a, b]: SegmentPair) => kept[a] && kept[b];
  const labels = Object.entries(markup.labels);
  return {
    cuts: markup.cuts,
    crossings: markup.crossings.filter(isKept),
    continuations: markup.continuations.filter(isKept),
    breaks: markup.breaks.filter((node) => degrees[node] > 1),
    roots: markup.roots.filter((node) => degrees[node] > 0),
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
 * Keeps the cuts, crossings, continuations and breaks that only one of the two markups has.
 * Applying it twice gives the original markup.
 */
export function toggleAgainst(markup: Markup, other: Markup): Markup {
  return {
    ...markup,
    cuts: sorted(inOnlyOne(markup.cuts, other.cuts, (cut) => cut)),
    crossings: sortedPairs(inOnlyOne(markup.crossings, other.crossings, pairKey)),
    continuations: sortedPairs(inOnlyOne(markup.continuations, other.continuations, pairKey)),
    breaks: sorted(inOnlyOne(markup.breaks, other.breaks, (node) => node)),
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
