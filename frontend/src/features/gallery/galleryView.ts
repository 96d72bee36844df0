/**
 * The gallery's filters and page. They are kept in the address, so Back and reload restore them.
 */

import { useSearchParams } from "wouter";
import type { DatasetView, ItemFilter } from "../../api/schema";

export const FILTERS: Record<string, ItemFilter> = {
  All: {},
  Open: { state: "open" },
  "Needs review": { state: "reviewing" },
  Final: { state: "final" },
  Reviewed: { only: "reviewed" },
  Unchecked: { only: "unchecked" },
  Gold: { only: "gold" },
  Cleaned: { only: "cleaned" },
  Flagged: { only: "flagged" },
  Stuck: { only: "stuck" },
  Failed: { state: "failed" },
  First: { only: "first" },
  Given: { only: "given" },
  "Set aside": { state: "aside" },
};

export function filtersFor({ is_study, structure, source }: DatasetView): string[] {
  if (is_study) return ["All", "Set aside"];
  const applies: Record<string, boolean> = {
    "Needs review": structure === "tree",
    Unchecked: source === "image",
  };
  return Object.keys(FILTERS).filter((name) => applies[name] ?? true);
}

/** Shown under the filter buttons, for the filter that is chosen. */
export const FILTER_DESCRIPTIONS: Record<string, string> = {
  Open: "These items still need votes.",
  "Needs review": "The votes on these items leave a loop or a loose part, so they have no GT yet.",
  Final: "These items have a decided skeleton.",
  Reviewed: "A manager has checked these items and chosen their skeletons.",
  Unchecked: "A model made these items, and they were accepted without anyone looking at them.",
  Gold: "These items have trusted skeletons, which are used to train people and to check their work.",
  Cleaned: "Midrib filled holes or dropped specks in these items.",
  Flagged: "Someone reported a problem with these items.",
  Stuck: "These items need more votes, but nobody is left who can vote on them.",
  Failed: "Midrib could not compute a skeleton for these items.",
  First: "A manager has put these items at the front of the queue.",
  Given: "A manager has given these items to particular people.",
  "Set aside": "These items are left out of the tasks and the ground truth.",
};

export const SPLIT_FILTERS = { train: "train", val: "val", test: "test", none: "No split" };

export const AGREEMENTS: Record<string, [string, ItemFilter]> = {
  under70: ["Under 70%", { agreement_below: 0.7 }],
  under80: ["Under 80%", { agreement_below: 0.8 }],
  under90: ["Under 90%", { agreement_below: 0.9 }],
  under100: ["Under 100%", { agreement_below: 1 }],
  from90: ["90% or more", { agreement_from: 0.9 }],
  full: ["100%", { agreement_from: 1 }],
};

export interface GalleryView {
  filter: string;
  search: string;
  /** The empty string selects the items that have no label. */
  label?: string;
  split?: keyof typeof SPLIT_FILTERS;
  agreement?: string;
  upload?: number;
  page: number;
}

export const EVERYTHING: Omit<GalleryView, "page"> = {
  filter: "All",
  search: "",
  label: undefined,
  split: undefined,
  agreement: undefined,
  upload: undefined,
};

const oneLine = (text: string) =>
  text
    .replace(/\p{Cc}/gu, " ")
    .trim()
    .slice(0, 400);

export function filterOf(view: GalleryView): ItemFilter {
  const { filter, search, label, split, agreement, upload } = view;
  return {
    ...FILTERS[filter],
    ...(agreement && AGREEMENTS[agreement][1]),
    search: oneLine(search) || undefined,
    label: label && oneLine(label),
    split,
    upload,
  };
}

export function useGalleryView() {
  const [params, setParams] = useSearchParams();
  const among = <Key extends string>(options: Record<Key, unknown>, name: string) =>
    (Object.keys(options) as Key[]).find((key) => key === params.get(name));
  const number = (name: string) => Number(params.get(name)?.match(/^[1-9]\d{0,5}$/)) || undefined;
  const view: GalleryView = {
    filter: among(FILTERS, "show") ?? "All",
    search: params.get("search") ?? "",
    label: params.get("label") ?? undefined,
    split: among(SPLIT_FILTERS, "split"),
    agreement: among(AGREEMENTS, "agreement"),
    upload: number("upload"),
    page: number("page") ?? 1,
  };

  /** Changing a filter returns to the first page. */
  function change(changes: Partial<GalleryView>): void {
    const { filter, search, page, ...others } = { ...view, page: 1, ...changes };
    const next = new URLSearchParams();
    if (filter !== "All") next.set("show", filter);
    if (search) next.set("search", search);
    for (const [name, value] of Object.entries(others)) {
      if (value !== undefined) next.set(name, String(value));
    }
    if (page > 1) next.set("page", String(page));
    setParams(next, { replace: true });
  }
  return [view, change] as const;
}
