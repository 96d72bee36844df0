/** Lists the deleted datasets, which a manager can restore or purge. */

import { useState } from "react";
import { api, bodyOf, inDataset } from "../../api/client";
import { ActionButton } from "../../ui/ActionButton";
import { IrreversibleDialog } from "../../ui/dialogs/IrreversibleDialog";
import { plural } from "../../ui/format";
import { useDatasets } from "./requests";

export function Bin() {
  const datasets = useDatasets({ deleted: true }).data;
  const restore = (id: number) =>
    bodyOf(api.POST("/api/v1/datasets/{dataset_id}/restore", inDataset(id)));
  if (!datasets?.length) return null;
  return (
    <details>
      <summary>Bin: {plural(datasets.length, "deleted dataset")}</summary>
      <ul className="card entries">
        {datasets.map(({ id, name, progress }) => (
          <li key={id}>
            <div className="spacer">
              {name} <small>{plural((progress.items ?? 0) + (progress.aside ?? 0), "item")}</small>
            </div>
            <ActionButton className="button small" act={() => restore(id)}>
              Restore
            </ActionButton>
            <PurgeButton id={id} name={name} />
          </li>
        ))}
      </ul>
    </details>
  );
}

export function PurgeButton({ id, name }: { id: number; name: string }) {
  const [isAsking, setIsAsking] = useState(false);
  const params = { ...inDataset(id).params, query: { purge: true } };
  return (
    <>
      <button type="button" className="button small" onClick={() => setIsAsking(true)}>
        Purge
      </button>
      {isAsking && (
        <IrreversibleDialog
          title={`Purge ${name}?`}
          action="Purge for good"
          act={() => bodyOf(api.DELETE("/api/v1/datasets/{dataset_id}", { params }))}
          onClose={() => setIsAsking(false)}
        >
          <p>
            The dataset's pictures, votes, decisions and releases will be permanently deleted, which
            frees their disk space.
          </p>
        </IrreversibleDialog>
      )}
    </>
  );
}
