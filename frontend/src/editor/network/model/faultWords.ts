import { plural } from "../../../ui/format";
import type { Network } from "./network";

/** Counts what keeps a network from being a tree, as in "2 loops and 1 loose part". */
export function describeFaults({ loops, looseParts }: Network): string {
  const counts = { loop: loops.closing.length, "loose part": looseParts.length };
  return Object.entries(counts)
    .flatMap(([name, count]) => (count ? plural(count, name) : []))
    .join(" and ");
}
