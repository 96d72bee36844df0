import { Download } from "lucide-react";
import { useState } from "react";
import { SITE } from "../../api/client";
import type { DatasetView, MemberView } from "../../api/schema";
import { ActionButton } from "../../ui/ActionButton";
import { formatCount, formatDuration, formatSeconds, formatShare, plural } from "../../ui/format";
import { Loaded } from "../../ui/Loaded";
import { Invites } from "./Invites";
import { MemberDialog } from "./MemberDialog";
import { Person } from "./Person";
import { addMember, useMembers } from "./requests";

type Figure =
  | "submissions"
  | "done"
  | "median_active_ms"
  | "total_active_ms"
  | "agreement"
  | "checks_passed"
  | "gold_score"
  | "training_score";

const checksOf = (member: MemberView) => member.checks_passed + member.checks_missed;

/** The lowest comes first. For checks that is the share, so that those who miss them lead. */
function sortKey(member: MemberView, figure?: Figure) {
  if (!figure) return member.id;
  if (figure !== "checks_passed") return member[figure] ?? Number.MAX_VALUE;
  return checksOf(member) ? member.checks_passed / checksOf(member) : Number.MAX_VALUE;
}

const COLUMNS: Record<Figure, [string, (member: MemberView) => string]> = {
  submissions: ["Pruned", (member) => formatCount(member.submissions)],
  done: ["Picks", (member) => formatCount(member.done)],
  median_active_ms: ["Median time", (member) => formatSeconds(member.median_active_ms)],
  total_active_ms: [
    "Total time",
    (member) => (member.total_active_ms ? formatDuration(member.total_active_ms / 1000) : "–"),
  ],
  agreement: ["Agreement", (member) => formatShare(member.agreement)],
  checks_passed: [
    "Checks passed",
    (member) =>
      checksOf(member)
        ? `${formatCount(member.checks_passed)} of ${formatCount(checksOf(member))}`
        : "–",
  ],
  gold_score: [
    "Gold score",
    (member) =>
      formatShare(member.gold_score) + (member.gold_answers ? ` on ${member.gold_answers}` : ""),
  ],
  training_score: ["Training", (member) => formatShare(member.training_score)],
};

export function PeopleTab({ dataset }: { dataset: DatasetView }) {
  const query = useMembers(dataset.id);
  const [managed, setManaged] = useState<number>();
  const [removed, setRemoved] = useState<MemberView>();
  const [order, setOrder] = useState<Figure>();
  const member = query.data?.find(({ id }) => id === managed);
  const isManager = dataset.role === "manager";
  const hasChecks =
    !dataset.is_study &&
    ((dataset.workspace !== "editor" && dataset.structure === "shape" && dataset.check_share > 0) ||
      query.data?.some(checksOf));
  const figures = (Object.keys(COLUMNS) as Figure[]).filter((name) =>
    dataset.is_study ? name === "done" : name !== "done" && (hasChecks || name !== "checks_passed"),
  );
  return (
    <>
      {removed && !query.data?.some(({ id, is_removed }) => id === removed.id && !is_removed) && (
        <div className="warning row" role="status">
          <p className="spacer">
            <bdi>{removed.username}</bdi> is removed.
          </p>
          <ActionButton className="button small" act={() => addMember(dataset.id, removed)}>
            Undo
          </ActionButton>
        </div>
      )}
      <section className="card">
        {" "}
        <div className="row wrap people-help">
          <p className="muted spacer">
            {!dataset.is_study &&
              "Agreement shows how closely a person's votes match the final skeletons. The gold score shows the same for gold items, which have trusted answers and are hidden among the tasks. Training is the score in their latest training round. "}
            {hasChecks &&
              "A check is a tile in the grid that plainly lacks a limb, and is passed by mending it. "}
            The CSV file has the details that you need to pay people.
          </p>
          <a
            className="button small"
            href={`${SITE}/api/v1/datasets/${dataset.id}/members.csv`}
            download
          >
            <Download aria-hidden /> CSV
          </a>
        </div>
        <Loaded query={query}>
          {(members) => (
            <div className="scrolling people">
              <table>
                <thead>
                  <tr>
                    <th>Name</th>
                    <th>Role</th>
                    {figures.map((name) => (
                      <th
                        key={name}
                        className="number"
                        aria-sort={name === order ? "ascending" : undefined}
                      >
                        <button
                          type="button"
                          onClick={() => setOrder(name === order ? undefined : name)}
                        >
                          {COLUMNS[name][0]}
                        </button>
                      </th>
                    ))}
                    {isManager && <td />}
                  </tr>
                </thead>
                <tbody>
                  {members
                    .toSorted((a, b) => sortKey(a, order) - sortKey(b, order))
                    .map((member) => (
                      <tr key={member.id}>
                        <th scope="row">
                          <Person person={member} /> <MemberBadges member={member} />
                          {member.participant && (
                            <div>
                              <small>
                                ID <bdi>{member.participant}</bdi>
                              </small>
                            </div>
                          )}
                        </th>
                        <td>{member.role}</td>
                        {figures.map((name) => (
                          <td key={name} className="number">
                            {COLUMNS[name][1](member)}
                          </td>
                        ))}
                        {isManager && (
                          <td className="number">
                            <button
                              type="button"
                              className="button small"
                              onClick={() => setManaged(member.id)}
                            >
                              Manage
                            </button>
                          </td>
                        )}
                      </tr>
                    ))}
                </tbody>
              </table>
            </div>
          )}
        </Loaded>
      </section>
      {isManager && <Invites datasetId={dataset.id} />}
      {member && (
        <MemberDialog
          dataset={dataset}
          member={member}
          onRemoved={() => setRemoved(member)}
          onClose={() => setManaged(undefined)}
        />
      )}
    </>
  );
}

function MemberBadges({ member }: { member: MemberView }) {
  const outcome = member.outcome ?? (member.has_lost_place ? "timed_out" : null);
  const hasFinishedBefore = member.earlier_codes.some((code) => code.outcome === "finished");
  const badges: [unknown, string, string?][] = [
    [outcome === "finished", "finished", "final"],
    [outcome !== "finished" && hasFinishedBefore, "finished an earlier round"],
    [outcome === "nothing_left", "found nothing left"],
    [outcome === "timed_out", "timed out"],
    [member.is_excluded, "excluded", "failed"],
    [member.moved_by === "checks", "missed checks, moved to the editor", "failed"],
    [member.moved_by === "manager", "moved to the editor"],
    [member.asked_again, `${plural(member.asked_again, "vote")} asked again`],
    [member.is_removed && !member.is_erased, "removed"],
    [member.consented_at, "consented"],
    [member.training === "failed", "failed training", "failed"],
    [member.cap !== null, `at most ${plural(member.cap ?? 0, "item")}`],
    [member.leases, "at work", "final"],
  ];
  return badges.map(
    ([applies, text, state]) =>
      Boolean(applies) && (
        <span key={text} className="badge" data-state={state}>
          {text}
        </span>
      ),
  );
}
