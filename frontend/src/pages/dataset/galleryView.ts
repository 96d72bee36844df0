/** Which items the gallery shows. It is in the address, so Back and a reload return to it. */

import { useSearchParams } from "wouter";
import type { ItemFilter } from "../../api/queries";

export const FILTERS: Record<string, Pick<ItemFilter, "state" | "only">> = {
  All: {},
  Open: { state: "open" },
  Final: { state: "final" },
  Reviewed: { only: "reviewed" },
  Gold: { only: "gold" },
  Cleaned: { only: "cleaned" },
  Flagged: { only: "flagged" },
  Stuck: { only: "stuck" },
  Failed: { state: "failed" },
};

interface GalleryView {
  filter: string;
  search: string;
  page: number;
}

export function useGalleryView() {
  const [params, setParams] = useSearchParams();
  const view: GalleryView = {
    filter: Object.keys(FILTERS).find((name) => name === params.get("show")) ?? "All",
    search: params.get("search") ?? "",
    page: Number(params.get("page")?.match(/^[1-9]\d{0,5}$/) ?? 1),
  };
  /** Any change but of the page returns to the first. */
  function change(changes: Partial<GalleryView>): void {
    const { filter, search, page } = { ...view, page: 1, ...changes };
    const next = new URLSearchParams();
    if (filter !== "All") next.set("show", filter);
    if (search) next.set("search", search);
    if (page > 1) next.set("page", String(page));
    setParams(next, { replace: true });
  }
  return [view, change] as const;
}
