import { Loaded } from "../../ui/Loaded";
import { CompletionCode } from "./CompletionCode";
import { useClosedDatasets } from "./requests";

const REASONS = {
  removed: "A manager has removed you from this dataset.",
  deleted: "This dataset has been deleted.",
};

/** A paid participant's codes for the datasets that they can no longer open. */
export function ClosedDatasets() {
  const query = useClosedDatasets();
  if (query.isPending) return null;
  return (
    <Loaded query={query}>
      {(datasets) =>
        datasets.length > 0 && (
          <div className="cards">
            {datasets.map(({ id, name, reason, completion }) => (
              <section key={id} className="card">
                <h2>{name}</h2>
                <p className="muted">{REASONS[reason]}</p>
                <CompletionCode of={completion} />
              </section>
            ))}
          </div>
        )
      }
    </Loaded>
  );
}
