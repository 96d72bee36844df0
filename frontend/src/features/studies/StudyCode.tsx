import { CompletionCode } from "../people/CompletionCode";
import { EarlierCodes } from "../people/EarlierCodes";
import { OUTCOME_TITLES } from "../people/outcomes";
import { useWorkload } from "../tasks/queries";

/** A participant's completion codes. They can be read even while the study is closed. */
export function StudyCode({ datasetId, hasTitle }: { datasetId: number; hasTitle?: boolean }) {
  const { data, error, refetch } = useWorkload(datasetId, { live: false });
  return (
    <>
      {error && !data?.completion && (
        <div className="warning stack">
          <p role="alert">If you have a completion code, it could not be read. {error.message}</p>
          <button type="button" className="button small" onClick={() => refetch()}>
            Try again
          </button>
        </div>
      )}
      {hasTitle && data?.completion && data.outcome && <p>{OUTCOME_TITLES[data.outcome]}.</p>}
      <CompletionCode of={data?.completion} />
      <EarlierCodes datasetId={datasetId} />
    </>
  );
}
