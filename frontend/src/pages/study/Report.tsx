/** Table 2 and figure 7 of the SkeView paper. */

import { Download } from "lucide-react";
import type { ReactNode } from "react";
import type { GroupTotal, StudyReport } from "../../api/schema";
import { reportUrl } from "../../api/study";
import { formatDate } from "../../ui/format";
import { LineChart, LineKey, roundTicks, type Series } from "../../ui/LineChart";

const distinct = (values: number[]) => [...new Set(values)].sort((a, b) => a - b);

function seriesOf(id: number, name: string, points: [number, number][]): Series {
  return { id, name, line: points, dots: points };
}

export function Report({ datasetId, report }: { datasetId: number; report: StudyReport }) {
  const { groups: totals, targets } = report;
  const groups = distinct(totals.map(({ group }) => group));
  const byRound = groups.map((group) => {
    const whole = totals.filter((own) => own.group === group && own.targets === targets);
    return seriesOf(
      group,
      `Group ${group}`,
      whole.map((own) => [own.round, own.endpoints]),
    );
  });
  return (
    <>
      <Section title="Endpoints of the most picked skeletons" csv={reportUrl(datasetId, "groups")}>
        <div className="results">
          <Chart title="Totals by round" across="Round" series={byRound} />
          <GroupTable totals={totals} groups={groups} targets={targets} />
        </div>
      </Section>
      <Section title="Endpoints by participant" csv={reportUrl(datasetId, "participants")}>
        <div className="results">
          {groups.map((group) => {
            const done = report.participants.filter(
              (p) => p.group === group && p.targets === targets,
            );
            const series = totals
              .filter((own) => own.group === group)
              .map(({ round, context }) =>
                seriesOf(
                  round,
                  `Round ${round}: ${context}`,
                  done
                    .filter((own) => own.round === round)
                    .map((own): [number, number] => [own.participant, own.endpoints])
                    .sort(([a], [b]) => a - b),
                ),
              );
            return (
              <Chart key={group} title={`Group ${group}`} across="Participant" series={series} />
            );
          })}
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

function Chart({ title, across, series }: { title: string; across: string; series: Series[] }) {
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
          y={{ title: "Endpoints", ticks: roundTicks(points.map(([, y]) => y)) }}
          size={[460, 220]}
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

function GroupTable(props: { totals: GroupTotal[]; groups: number[]; targets: number }) {
  const { totals, groups, targets } = props;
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
            const row = totals.filter((own) => own.round === round);
            return (
              <tr key={round}>
                <th>
                  Round {round}
                  <br />
                  <small>{formatDate(row.map(({ date }) => date).sort()[0])}</small>
                </th>
                {groups.map((group) => {
                  const own = row.find((cell) => cell.group === group);
                  return (
                    <td key={group}>
                      {own ? own.endpoints : "–"} <small>{own?.context}</small>
                      {own && own.targets < targets && (
                        <small>
                          , {own.targets} of {targets}
                        </small>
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
