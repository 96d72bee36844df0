/** Hands the editor's models what comes from the server: the ridge map and the proposals. */

import { useEffect } from "react";
import type { Assistance } from "../../../api/schema";
import { DEFAULT_SENSITIVITY, proposalOf } from "../../tracing/model/proposal";
import { type Polarity, type Ridges, useRidgeMap } from "../../tracing/useRidgeMap";
import { fromRle } from "../model/rle";
import { useAssistance } from "../requests";
import type { Strands } from "./model/strands";

export interface Sources {
  ridges: Ridges;
  assistance?: Assistance;
}

export function useSources(
  taskId: number,
  { trace, offers }: Strands,
  polarity: Polarity,
): Sources {
  const ridges = useRidgeMap(taskId, true, polarity);
  const { map } = ridges;
  useEffect(() => {
    trace.tracer.useMap(map);
    if (!map) return;
    const propose = (sensitivity: number) => proposalOf(map, sensitivity);
    offers.setFilter({ defaultSensitivity: DEFAULT_SENSITIVITY, propose });
    return () => {
      trace.tracer.end();
      trace.tracer.useMap(undefined);
    };
  }, [trace, offers, map]);

  // What was read earlier may be from before the model had learned from the last picture.
  const { data: assistance, isFetchedAfterMount: isFresh } = useAssistance(taskId);
  const { newer, proposals_id } = assistance ?? {};
  const { made_by, proposals } = newer ?? assistance ?? {};
  const id = newer?.id ?? proposals_id;
  useEffect(() => {
    if (!isFresh) return;
    if (!id || !proposals?.length || (made_by !== "dataset" && made_by !== "upload"))
      return offers.setMade(null);
    const parts = proposals.map(({ shape, label, drawn }) => ({
      region: fromRle(shape),
      label,
      drawn: drawn ? fromRle(drawn) : undefined,
    }));
    offers.setMade({ id, source: made_by, parts });
  }, [offers, isFresh, id, made_by, proposals]);
  return { ridges, assistance };
}
