/** What the editor opens with, and the standard that is learned from the decisions. */

import type { DatasetView } from "../../../api/schema";
import { useLearning } from "../requests";
import { describeLearning } from "./learning";

export function SuggestionCard({ dataset: { id, learns = true } }: { dataset: DatasetView }) {
  const learning = useLearning(id).data;
  return (
    <section className="card chart" aria-label="Suggestion">
      <h3>Suggestion</h3>
      <p>{learning && describeLearning(learning, learns)}</p>
    </section>
  );
}
