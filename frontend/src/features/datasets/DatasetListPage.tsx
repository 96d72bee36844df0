import { HardDrive, Plus, Shapes, UsersRound } from "lucide-react";
import { Link } from "wouter";
import type { DatasetView } from "../../api/schema";
import { useSignedIn } from "../../saving/SignedIn";
import { formatCount, plural } from "../../ui/format";
import { Loaded, Notice } from "../../ui/Loaded";
import { Page } from "../../ui/Page";
import { ClosedDatasets } from "../people/ClosedDatasets";
import { useClosedDatasets } from "../people/requests";
import { TakePart } from "../studies/StudyOverview";
import { Bin } from "./Bin";
import { Cover } from "./Cover";
import { getsHiddenGold, MyWork } from "./overview/MyWork";
import { ProgressBar } from "./overview/ProgressCard";
import { useDatasets } from "./requests";

export function DatasetListPage() {
  const { can_create_datasets: mayCreate, is_admin: isAdmin } = useSignedIn().account;
  const hasClosed = Boolean(useClosedDatasets().data?.length);
  const actions = (
    <>
      {isAdmin && (
        <>
          <Link href="/users" className="button">
            <UsersRound aria-hidden /> Accounts
          </Link>
          <Link href="/storage" className="button">
            <HardDrive aria-hidden /> Storage
          </Link>
        </>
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
          ) : hasClosed ? null : (
            <Notice icon={Shapes} title="No datasets yet">
              <p>
                {mayCreate
                  ? "Create a dataset from a folder or a zip of shapes. Then invite people to prune the shapes' skeletons, which means removing the branches that do not matter."
                  : "To join a dataset, open the invite link that its manager sent you."}
              </p>
            </Notice>
          )
        }
      </Loaded>
      <ClosedDatasets />
      {mayCreate && <Bin />}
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
      {role !== "annotator" && <Cover dataset={dataset} />}
      <h2>
        <Link href={`/datasets/${id}`}>{name}</Link> <span className="badge">{role}</span>{" "}
        {dataset.is_paused && <span className="badge">paused</span>}
      </h2>
      {!dataset.is_study && !getsHiddenGold(dataset) && (
        <>
          <ProgressBar dataset={dataset} />
          <p className="muted">
            {formatCount(progress.final)} of {plural(progress.items, "item")} final{" "}
          </p>
        </>
      )}
      {role === "viewer" ? (
        open
      ) : dataset.is_study ? (
        <TakePart dataset={dataset}>{open}</TakePart>
      ) : (
        <MyWork dataset={dataset} isLive={false}>
          {open}
        </MyWork>
      )}
    </section>
  );
}
