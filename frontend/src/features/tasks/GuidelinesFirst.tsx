import { api, bodyOf, inDataset } from "../../api/client";
import type { DatasetView } from "../../api/schema";
import { ActionButton } from "../../ui/ActionButton";
import { Guidelines } from "../../ui/Guidelines";
import { Page } from "../../ui/Page";

export function GuidelinesFirst({ dataset: { id, name, guidelines } }: { dataset: DatasetView }) {
  const finish = () =>
    bodyOf(api.PUT("/api/v1/datasets/{dataset_id}/guidelines/read", inDataset(id)));
  return (
    <Page title="Before you start" parent={{ href: `/datasets/${id}`, name }} narrow>
      <section className="card">
        <Guidelines datasetId={id} text={guidelines} />
      </section>
      <div className="row wrap">
        <ActionButton className="button primary" act={finish}>
          I have read this
        </ActionButton>
        <span className="muted">
          To read this again in the editor, choose Help or press <kbd>?</kbd>.
        </span>
      </div>
    </Page>
  );
}
