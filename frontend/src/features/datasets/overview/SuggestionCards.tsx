/** The dashboard's cards on which skeleton people start from, and on whether it sways them. */

import type { DatasetView } from "../../../api/schema";
import { useControlGroup, useLearning } from "../requests";
import { ControlGroup } from "./ControlGroup";
import { describeLearning } from "./learning";

export function SuggestionCards({ dataset: { id, learns = true } }: { dataset: DatasetView }) {
  const learning = useLearning(id).data;
  const comparison = useControlGroup(id).data;
  return (
    <>
      <section className="card chart" aria-label="Suggestion">
        <h3>Suggestion</h3>
        <p>{learning && describeLearning(learning, learns)}</p>
      </section>
      {comparison && (
        <section className="card chart" aria-label="Control group">
          <h3>Does the suggestion sway people?</h3>
          <ControlGroup comparison={comparison} />
        </section>
      )}
    </>
  );
}
