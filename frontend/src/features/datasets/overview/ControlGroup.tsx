/** Compares the GT that began as a learned suggestion with the GT of the control group. */

import type { ControlComparison, GroupFigures } from "../../../api/schema";
import { formatCount, formatMeasure, formatShare } from "../../../ui/format";

const ROWS: Record<string, (group: GroupFigures) => string> = {
  Items: ({ items }) => formatCount(items),
  "Endpoints per target": ({ endpoints }) => formatMeasure(endpoints, 2),
  "Edits per target": ({ edits }) => formatMeasure(edits, 2),
  "Accepted unchanged": ({ unchanged_share }) => formatShare(unchanged_share),
};

export function ControlGroup({ comparison }: { comparison: Omit<ControlComparison, "interval"> }) {
  const { learned, control, verdict, summary } = comparison;
  return (
    <>
      <p className={verdict === "differs" ? "warning" : undefined}>{summary}</p>
      <table>
        <thead>
          <tr>
            <th scope="col">Suggestion</th>
            <th scope="col" className="number">
              Learned
            </th>
            <th scope="col" className="number">
              Default
            </th>
          </tr>
        </thead>
        <tbody>
          {Object.entries(ROWS).map(([name, format]) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              <td className="number">{learned ? format(learned) : "–"}</td>
              <td className="number">{control ? format(control) : "–"}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <small>
        One item in ten keeps the default suggestion, as a control group. People who judge for
        themselves end up with the same skeletons in both groups.
      </small>
    </>
  );
}
