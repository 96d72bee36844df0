import { ListChecks } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { refreshAll } from "../../api/queryClient";
import type { DatasetView, StudyReport } from "../../api/schema";
import { useAction } from "../../ui/ActionButton";
import { Dialog } from "../../ui/dialogs/Dialog";
import { Form } from "../../ui/Form";
import { plural } from "../../ui/format";
import { Guidelines } from "../../ui/Guidelines";
import { Loaded } from "../../ui/Loaded";
import { Gallery } from "../gallery/Gallery";
import { ImportReports, ImportStatus, UnconfirmedUploads } from "../imports/ImportReports";
import { useMembers } from "../people/requests";
import { RereadingNotice } from "../review/rereading/RereadingNotice";
import { moveToGroup, startRound, useStudyReport } from "./requests";
import { StudyCode } from "./StudyCode";
import { StudyReportCharts } from "./StudyReportCharts";

export function TakePart({ dataset, children }: { dataset: DatasetView; children?: ReactNode }) {
  const { id, role } = dataset;
  return (
    <>
      <p className="muted">In this study, you pick the best of six skeletons for each shape.</p>
      {role === "annotator" && <StudyCode datasetId={id} hasTitle />}
      <div className="row">
        <Link href={`/datasets/${id}/pick`} className="button primary">
          <ListChecks aria-hidden /> Take part
        </Link>
        {children}
      </div>
    </>
  );
}

export function StudyOverview({ dataset }: { dataset: DatasetView }) {
  if (dataset.role !== "annotator") return <FullOverview dataset={dataset} />;
  return (
    <section className="card">
      <TakePart dataset={dataset} />
      {dataset.guidelines?.trim() && (
        <Guidelines datasetId={dataset.id} text={dataset.guidelines} />
      )}
    </section>
  );
}

function FullOverview({ dataset }: { dataset: DatasetView }) {
  return (
    <>
      <Loaded query={useStudyReport(dataset.id)}>
        {(report) => (
          <>
            <RoundCard dataset={dataset} report={report} />
            {report.groups.length > 0 && (
              <StudyReportCharts datasetId={dataset.id} report={report} />
            )}
          </>
        )}
      </Loaded>
      {dataset.role === "manager" && <UnconfirmedUploads datasetId={dataset.id} />}
      {dataset.role === "manager" && <RereadingNotice datasetId={dataset.id} />}
      {dataset.role === "manager" && <ImportStatus datasetId={dataset.id} />}
      <Gallery dataset={dataset} />
      {dataset.role === "manager" && <ImportReports datasetId={dataset.id} />}
    </>
  );
}

function RoundCard({
  dataset: { id, role },
  report,
}: {
  dataset: DatasetView;
  report: StudyReport;
}) {
  const { round, contexts, turnout } = report;
  const [next, setNext] = useState<number>();
  const members = useMembers(id).data?.filter(
    (person) => person.role === "annotator" || person.study_group,
  );
  const { mutate: act } = useAction();
  async function start() {
    await startRound(id, next ?? round);
    await refreshAll();
    setNext(undefined);
  }
  return (
    <section className="card" aria-label="This round">
      <div className="row wrap">
        <h2 className="spacer">Round {round}</h2>
        {role === "manager" && (
          <button type="button" className="button" onClick={() => setNext(round + 1)}>
            Start round {round + 1}
          </button>
        )}
      </div>
      <div className="row wrap groups">
        {contexts.map((context, index) => {
          const group = index + 1;
          const { done, participants } = turnout[index];
          return (
            <div key={group}>
              <h3>
                Group {group} sees the {context}
              </h3>
              <small>
                {done} of {plural(participants, "participant")} done
              </small>
            </div>
          );
        })}
      </div>
      {role === "manager" && Boolean(members?.length) && (
        <details>
          <summary>Who is in which group</summary>
          <ul className="entries">
            {members?.map(({ id: member, username, study_group }) => (
              <li key={member}>
                <span className="spacer">{username}</span>
                <select
                  aria-label={`Group of ${username}`}
                  value={study_group ?? ""}
                  onChange={({ target: { value } }) =>
                    act(() => moveToGroup(id, member, Number(value)))
                  }
                >
                  {!study_group && <option value="">The smallest group, when they start</option>}
                  {contexts
                    .map((_, index) => index + 1)
                    .map((group) => (
                      <option key={group} value={group}>
                        Group {group}
                      </option>
                    ))}
                </select>
              </li>
            ))}
          </ul>
          <small>A person who has already begun this round changes group in the next round.</small>
        </details>
      )}
      {next && (
        <Dialog title={`Start round ${next}?`} onClose={() => setNext(undefined)}>
          <Form action="End this round and start the next" onSubmit={start}>
            <p>
              Nobody can pick in round {next - 1} afterwards, and each group moves on to its next
              view of the shapes: plain shape, cut-out object or whole image.
            </p>
          </Form>
        </Dialog>
      )}
    </section>
  );
}
