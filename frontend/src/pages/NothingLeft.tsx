/** Why there is no task just now. It goes on by itself when one comes free. */

import { useMutation } from "@tanstack/react-query";
import { CircleCheck, Hourglass } from "lucide-react";
import { useEffect, useState } from "react";
import { Link } from "wouter";
import { api, bodyOf, inDataset } from "../api/client";
import { refreshAll, useWorkload } from "../api/queries";
import type { Flow } from "../editor/flow";
import { plural } from "../ui/format";
import { Notice, Waiting } from "../ui/Loaded";

export function NothingLeft({ datasetId, flow }: { datasetId: number; flow: Flow }) {
  const [shownAt] = useState(Date.now);
  const { data, dataUpdatedAt } = useWorkload(datasetId);
  const workload = dataUpdatedAt >= shownAt ? data : undefined;
  const unskip = useMutation({
    mutationFn: () =>
      bodyOf(api.DELETE("/api/v1/datasets/{dataset_id}/skips", inDataset(datasetId))),
    onSuccess: refreshAll,
  });
  useEffect(() => {
    if (workload?.remaining) flow.load();
  }, [workload, flow]);
  if (!workload) return <Waiting />;

  const { done, held_by_others: held, preparing, skipped } = workload;
  const isWaiting = held > 0 || preparing > 0;
  return (
    <Notice
      icon={isWaiting ? Hourglass : CircleCheck}
      title={isWaiting ? "Nothing is free just now" : "Nothing is left for you here"}
    >
      {done > 0 && <p>You have done {plural(done, "item")}. Thank you.</p>}
      {held > 0 && <p>Others hold {plural(held, "item")}. Any that they leave will open here.</p>}
      {preparing > 0 && <p>Still being prepared: {plural(preparing, "item")}.</p>}
      <div className="row wrap">
        {skipped > 0 && (
          <button type="button" className="button" onClick={() => unskip.mutate()}>
            Try the {skipped} that you skipped
          </button>
        )}
        <Link href={`/datasets/${datasetId}`} className="button primary">
          Back to the dataset
        </Link>
      </div>
    </Notice>
  );
}
