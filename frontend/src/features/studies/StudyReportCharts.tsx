/** A study's results, in the form of table 2 and figure 7 of the SkeView paper. */

import { Download } from "lucide-react";
import type { ReactNode } from "react";
import type { GroupTotal, StudyReport } from "../../api/schema";
import { LineChart, LineKey, type Point, type Series } from "../../ui/charts/LineChart";
import { roundTicks } from "../../ui/charts/ticks";
import { formatDate, plural } from "../../ui/format";
import { reportUrl } from "./requests";

const distinct = (values: number[]) => [...new Set(values)].sort((a, b) => a - b);

/** A total that lacks a pick is left out. */
function seriesOf(id: number, name: string, totals: [number, number | null][]): Series {
  const points = totals
    .filter((total): total is Point => total[1] !== null)
    .sort(([a], [b]) => a - b);
  return { id, name, line: points, dots: points };
}

export function StudyReportCharts({
  datasetId,
  report,
}: {
  datasetId: number;
  report: StudyReport;
}) {
  const { groups: totals, targets, compared_targets: compared } = report;
  const groups = distinct(totals.map(({ group }) => group));
  const totalsOf = (group: number) => totals.filter((total) => total.group === group);
  const byRound = groups.map((group) =>
    seriesOf(
      group,
      `Group ${group}`,
      totalsOf(group).map((total) => [total.round, total.compared_endpoints]),
    ),
  );
  const byParticipant = (group: number) =>
    totalsOf(group).map(({ round, context }) =>
      seriesOf(
        round,
        `Round ${round}: ${context}`,
        report.participants
          .filter((total) => total.group === group && total.round === round)
          .map((total) => [total.participant, total.compared_endpoints]),
      ),
    );
  return (
    <>
      {compared < targets && (
        <p className="muted">
          The charts leave out {plural(targets - compared, "shape")} added or changed after the
          study began, until enough people have made a pick for each.
        </p>
      )}
      <Section title="Endpoints of the most picked skeletons" csv={reportUrl(datasetId, "groups")}>
        <div className="side-by-side">
          <Chart title="Totals by round" across="Round" series={byRound} shapes={compared} />
          <GroupTable totals={totals} groups={groups} compared={compared} />
        </div>
      </Section>
      <Section title="Endpoints by participant" csv={reportUrl(datasetId, "participants")}>
        <div className="side-by-side">
          {groups.map((group) => (
            <Chart
              key={group}
              title={`Group ${group}`}
              across="Participant number"
              series={byParticipant(group)}
              shapes={compared}
            />
          ))}
        </div>
      </Section>
    </>
  );
}

function Section({ title, csv, children }: { title: string; csv: string; children: ReactNode }) {
  return (
    <section className="card" aria-label={title}>
      <div className="row">
        <h2 className="spacer">{title}</h2>
        <a className="button small" href={csv} download>
          <Download aria-hidden /> CSV
        </a>
      </div>
      {children}
    </section>
  );
}

function Chart(props: { title: string; across: string; series: Series[]; shapes: number }) {
  const { title, across, series, shapes } = props;
  const points = series.flatMap(({ dots }) => dots);
  const last = Math.max(...points.map(([x]) => x));
  const ticks = last > 12 ? roundTicks([1, last]) : Array.from({ length: last }, (_, i) => i + 1);
  return (
    <figure className="stack tight">
      <h3>{title}</h3>
      {points.length ? (
        <LineChart
          label={series
            .map(({ name, dots }) => `${name}: ${dots.map(([, y]) => y).join(", ")}`)
            .join("; ")}
          series={series}
          x={{
            title: across,
            ticks: ticks.filter((x) => x && x <= last),
            range: [0.5, last + 0.5],
          }}
          y={{
            title: `Endpoints in ${plural(shapes, "shape")}`,
            ticks: roundTicks(points.map(([, y]) => y)),
          }}
          height={240}
        />
      ) : (
        <p className="muted">A total is drawn once every shape has a pick.</p>
      )}
      <ul className="legend">
        {series.map(({ id, name }, index) => (
          <li key={id}>
            <LineKey index={index} /> {name}
          </li>
        ))}
      </ul>
    </figure>
  );
}

function GroupTable(props: { totals: GroupTotal[]; groups: number[]; compared: number }) {
  const { totals, groups, compared } = props;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it must scroll by keyboard too
    <div className="scrolling" tabIndex={0}>
      <table>
        <thead>
          <tr>
            <td />
            {groups.map((group) => (
              <th key={group}>Group {group}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {distinct(totals.map(({ round }) => round)).map((round) => {
            const row = totals.filter((total) => total.round === round);
            return (
              <tr key={round}>
                <th>
                  Round {round}
                  <br />
                  <small>{formatDate(row.map(({ date }) => date).sort()[0])}</small>
                </th>
                {groups.map((group) => {
                  const total = row.find((cell) => cell.group === group);
                  return (
                    <td key={group}>
                      {total ? total.endpoints : "–"} <small>{total?.context}</small>
                      {total && total.targets !== compared && (
                        <small>, in {plural(total.targets, "shape")}</small>
                      )}
                    </td>
                  );
                })}
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}
