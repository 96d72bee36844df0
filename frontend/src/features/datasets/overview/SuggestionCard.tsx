/** The dashboard's card that says which skeleton the editor opens with. */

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
