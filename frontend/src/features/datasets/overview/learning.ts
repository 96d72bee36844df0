/** Describes in words what Midrib has learned from a dataset's decisions. */

import type { Fit, Learning } from "../../../api/schema";
import { plural } from "../../../ui/format";

export function describeLearning(learning: Learning, learns: boolean): string {
  const { in_use, fit, given, decisions_needed: needed } = learning;
  const usual = given ? "the given standard's skeleton" : "the default skeleton";
  if (!learns) return `People start from ${usual}, since learning is off.`;
  if (!fit?.standard)
    return `People start from ${usual} until ${needed} decisions show which branches people here keep.`;
  const decisions = plural(fit.decisions, "decision");
  if (in_use !== "learned")
    return `What Midrib learned from ${decisions} would not clearly save edits, so people still start from ${usual}.`;
  const [now, before] = [fit.edits, fit.default_edits].map((edits) => edits?.toFixed(1));
  return `Midrib learned from ${decisions} ${describePreference(fit)}. People now have to fix ${now} branches per shape by hand, instead of ${before}.`;
}

function describePreference({ endpoints: kept, default_endpoints: offered }: Fit): string {
  if (kept == null || offered == null || Math.round(kept) === Math.round(offered))
    return "which branches people here keep";
  const kind = kept < offered ? "simpler" : "richer";
  return `that people here want ${kind} skeletons (about ${Math.round(kept)} endpoints, not ${Math.round(offered)})`;
}
