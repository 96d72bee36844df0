/** One item as a manager sees it: its votes side by side, and how it was cleaned. */

import { useMutation } from "@tanstack/react-query";
import { Download, Pentagon } from "lucide-react";
import { api, bodyOf, exportUrl } from "../api/client";
import { refreshAll, useDataset, useItem } from "../api/queries";
import type { CandidateView, ItemView, Preparation, TargetView } from "../api/schema";
import { Form } from "../ui/Form";
import { formatMeasure, plural } from "../ui/format";
import { Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { SketchPicture } from "../ui/SketchPicture";
import { CleaningFields, describeCleaning } from "./dataset/Cleaning";
import { RULES, STATES } from "./dataset/choices";
import { Person } from "./dataset/People";

export function ItemPage({ id }: { id: number }) {
  const query = useItem(id);
  if (query.data) return <Item item={query.data} />;
  return (
    <Page title="Item">
      <Loaded query={query}>{() => null}</Loaded>
    </Page>
  );
}

function Item({ item }: { item: ItemView }) {
  const dataset = useDataset(item.dataset_id, { live: false }).data;
  const parent = { href: `/datasets/${item.dataset_id}`, name: dataset?.name ?? "Dataset" };
  const isDecided = item.targets.some((target) => target.decision);
  const outlineAgain = useMutation({
    mutationFn: () =>
      bodyOf(
        api.POST("/api/v1/items/{item_id}/outline", { params: { path: { item_id: item.id } } }),
      ),
    onSuccess: refreshAll,
  });
  const actions = (
    <>
      <span className="badge" data-state={item.state}>
        {STATES[item.state]}
        {item.targets.length > 0 &&
          ` · ${item.votes} of ${plural(dataset?.votes_needed ?? 0, "vote")}`}
      </span>
      {item.has_preview && item.state !== "outlining" && (
        <button type="button" className="button" onClick={() => outlineAgain.mutate()}>
          <Pentagon aria-hidden /> Outline again
        </button>
      )}
      {isDecided && (
        <a className="button" href={exportUrl(item.dataset_id, { item: item.name })} download>
          <Download aria-hidden /> Download GT
        </a>
      )}
    </>
  );
  return (
    <Page title={item.name} parent={parent} actions={actions}>
      {item.failure && <p className="error">{item.failure}</p>}
      {item.is_outlined_by_model && (
        <p className="muted">A model made its outlines, and no person has checked them.</p>
      )}
      {item.flags.map(({ username, reason }) => (
        <p key={username} className="warning">
          Flagged by {username}: {reason}
        </p>
      ))}
      {isDecided ? (
        item.targets.map((target) => <Votes key={target.id} item={item} target={target} />)
      ) : (
        <Overview item={item} />
      )}
      <Cleaning item={item} />
    </Page>
  );
}

function Overview({ item }: { item: ItemView }) {
  const labels = item.targets.map((target) => target.label).filter(Boolean);
  if (!item.targets.length && !item.has_preview) return null;
  return (
    <figure className="card narrow">
      <SketchPicture item={item} sketches={item.targets.map((target) => target.sketch)} />
      <figcaption>
        {plural(item.targets.length, "target")}
        {labels.length ? `: ${labels.join(", ")}` : ""}.
        {item.targets.length > 0 && " The votes show here once they are all in."}
      </figcaption>
    </figure>
  );
}

function Votes({ item, target }: { item: ItemView; target: TargetView }) {
  const { decision } = target;
  if (!decision) return null;
  return (
    <section className="stack">
      {target.label && <h2>{target.label}</h2>}
      <p className="muted">{RULES[decision.rule]}</p>
      <div className="candidates">
        {decision.candidates
          .toSorted((a, b) => a.reconstruction_error - b.reconstruction_error)
          .map((candidate) => (
            <Candidate
              key={candidate.tips.join()}
              item={item}
              target={target}
              candidate={candidate}
            />
          ))}
      </div>
    </section>
  );
}

function Candidate({
  item,
  target,
  candidate,
}: {
  item: ItemView;
  target: TargetView;
  candidate: CandidateView;
}) {
  const { chosen, voters, skeleton } = candidate;
  return (
    <figure className="card" data-chosen={chosen}>
      {chosen && (
        <span className="badge corner" data-state="final">
          Chosen
        </span>
      )}
      <SketchPicture item={item} sketches={[{ ...target.sketch, skeleton }]} isFinal={chosen} />
      <dl className="measures">
        {[
          ["Votes (hints)", voters.length],
          ["Error", formatMeasure(candidate.reconstruction_error)],
          ["Simplicity", formatMeasure(candidate.simplicity, 3)],
          ["Endpoints", candidate.tips.length],
        ].map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      <figcaption className="voters">
        {voters.map((voter) => (
          <Person key={voter.username} person={voter} />
        ))}
        {!voters.length && "Merged from the votes"}
      </figcaption>
    </figure>
  );
}

function Cleaning({ item }: { item: ItemView }) {
  const holes = item.targets.reduce((sum, target) => sum + target.holes_filled, 0);
  const specks = item.targets.reduce((sum, target) => sum + target.specks_dropped, 0);
  async function prepare(body: Preparation) {
    const params = { path: { item_id: item.id } };
    await bodyOf(api.POST("/api/v1/items/{item_id}/prepare", { params, body }));
    await refreshAll();
  }
  return (
    <section className="card narrow">
      <h2>Cleaning</h2>
      <p className="muted">
        {describeCleaning(holes, specks) || "Nothing was changed"}. If another setting changes the
        shape, the item needs new votes.
      </p>
      <Form action={item.state === "failed" ? "Retry" : "Prepare again"} onSubmit={prepare} quiet>
        <CleaningFields current={item} />
      </Form>
    </section>
  );
}
