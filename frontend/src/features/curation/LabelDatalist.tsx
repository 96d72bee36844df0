import type { DatasetView } from "../../api/schema";
import { useLabels } from "../gallery/requests";

/** Suggestions for an input whose `list` is "labels". */
export function LabelDatalist({ dataset }: { dataset: DatasetView }) {
  return (
    <datalist id="labels">
      {useLabels(dataset).data?.map(({ label }) => label && <option key={label} value={label} />)}
    </datalist>
  );
}
