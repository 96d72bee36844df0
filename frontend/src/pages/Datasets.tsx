import { Plus, Shapes, UsersRound } from "lucide-react";
import { Link } from "wouter";
import { api, bodyOf, inDataset } from "../api/client";
import { useDatasets } from "../api/queries";
import type { DatasetView } from "../api/schema";
import { useSignedIn } from "../saving/SignedIn";
import { ActionButton } from "../ui/ActionButton";
import { formatCount, plural } from "../ui/format";
import { Loaded, Notice } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { OwnWork } from "./dataset/OwnWork";
import { ProgressBar } from "./dataset/ProgressCard";
import { TakePart } from "./study/StudyOverview";

export function Datasets() {
  const { can_create_datasets: mayCreate, is_admin: isAdmin } = useSignedIn().account;
  const actions = (
    <>
      {isAdmin && (
        <Link href="/users" className="button">
          <UsersRound aria-hidden /> Accounts
        </Link>
      )}
      {mayCreate && (
        <Link href="/datasets/new" className="button">
          <Plus aria-hidden /> New dataset
        </Link>
      )}
    </>
  );
  return (
    <Page title="Datasets" actions={actions}>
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
      {mayCreate && <DeletedDatasets />}
    </Page>
  );
}

function DatasetCard({ dataset }: { dataset: DatasetView }) {
  const { id, name, role, progress } = dataset;
  const open = (
    <Link href={`/datasets/${id}`} className="button">
      Open
    </Link>
  );
  return (
    <section className="card">
      <h2>
        <Link href={`/datasets/${id}`}>{name}</Link> <span className="badge">{role}</span>{" "}
        {dataset.is_paused && <span className="badge">paused</span>}
      </h2>
      {!dataset.is_study && (
        <>
          <ProgressBar dataset={dataset} />
          <p className="muted">
            {formatCount(progress.final)} of {plural(progress.items, "item")} final
          </p>
        </>
      )}
      {role === "viewer" ? (
        open
      ) : dataset.is_study ? (
        <TakePart id={id}>{open}</TakePart>
      ) : (
        <OwnWork dataset={dataset} isLive={false}>
          {open}
        </OwnWork>
      )}
    </section>
  );
}

function DeletedDatasets() {
  const datasets = useDatasets({ deleted: true }).data;
  const restore = (id: number) =>
    bodyOf(api.POST("/api/v1/datasets/{dataset_id}/restore", inDataset(id)));
  if (!datasets?.length) return null;
  return (
    <details>
      <summary>{plural(datasets.length, "deleted dataset")}</summary>
      <ul className="card entries">
        {datasets.map(({ id, name, progress }) => (
          <li key={id}>
            <div className="spacer">
              {name} <small>{plural(progress.items, "item")}</small>
            </div>
            <ActionButton className="button small" act={() => restore(id)}>
              Restore
            </ActionButton>
          </li>
        ))}
      </ul>
    </details>
  );
}
