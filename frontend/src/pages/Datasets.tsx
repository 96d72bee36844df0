import { Plus, Shapes } from "lucide-react";
import { Link } from "wouter";
import { useDatasets } from "../api/queries";
import type { DatasetView } from "../api/schema";
import { useSignedIn } from "../saving/SignedIn";
import { plural } from "../ui/format";
import { Loaded, Notice } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { ProgressBar } from "./dataset/ProgressCard";

export function Datasets() {
  const mayCreate = useSignedIn().account.can_create_datasets;
  const create = mayCreate && (
    <Link href="/datasets/new" className="button">
      <Plus aria-hidden /> New dataset
    </Link>
  );
  return (
    <Page title="Datasets" actions={create}>
      <Loaded query={useDatasets()}>
        {(datasets) =>
          datasets.length ? (
            <div className="cards">
              {datasets.map((dataset) => (
                <DatasetCard key={dataset.id} dataset={dataset} />
              ))}
            </div>
          ) : (
            <Notice icon={Shapes} title="No datasets yet">
              <p>
                {mayCreate
                  ? "Create one from a folder or a zip of shapes, then invite people to prune them."
                  : "Open an invite link to join one."}
              </p>
            </Notice>
          )
        }
      </Loaded>
    </Page>
  );
}

function DatasetCard({ dataset }: { dataset: DatasetView }) {
  const { id, name, role, progress } = dataset;
  return (
    <section className="card">
      <h2>
        <Link href={`/datasets/${id}`}>{name}</Link> <span className="badge">{role}</span>
      </h2>
      <ProgressBar dataset={dataset} />
      <p className="muted">
        {progress.final.toLocaleString("en")} of {plural(progress.items, "item")} final
      </p>
      <div className="row">
        {progress.final + progress.failed < progress.items && (
          <Link href={`/datasets/${id}/prune`} className="button primary">
            Start {progress.outlining ? "outlining" : "pruning"}
          </Link>
        )}
        <Link href={`/datasets/${id}`} className="button">
          Open
        </Link>
      </div>
    </section>
  );
}
