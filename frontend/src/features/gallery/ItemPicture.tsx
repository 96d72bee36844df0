import { ImageOff } from "lucide-react";
import type { ItemSummary } from "../../api/schema";
import { SketchPicture } from "../../ui/SketchPicture";
import { useSketches } from "./requests";

/** Shows an item of a list. Its drawing is fetched separately. */
export function ItemPicture({ item, isFinal }: { item: ItemSummary; isFinal?: boolean }) {
  const { data } = useSketches(item);
  const sketches = (item.target_count && data) || [];
  return sketches.length || item.has_preview ? (
    <SketchPicture item={item} sketches={sketches} isFinal={isFinal} />
  ) : (
    <span className="sketch blank">{item.state === "failed" && <ImageOff aria-hidden />}</span>
  );
}
