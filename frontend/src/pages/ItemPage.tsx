/** One item as a manager sees it: its votes side by side, and how it was cleaned. */

import { api, bodyOf } from "../api/client";
import { refreshAll, useDataset, useItem } from "../api/queries";
import type { CandidateView, ItemView, Preparation, TargetView } from "../api/schema";
import { Form, Select } from "../ui/Form";
import { formatMeasure, plural } from "../ui/format";
import { Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { SketchPicture } from "../ui/SketchPicture";
import { FOREGROUNDS, HOLES, RULES, STATES } from "./dataset/choices";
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
  const state = (
    <span className="badge" data-state={item.state}>
      {STATES[item.state]} · {item.votes} of {plural(dataset?.votes_needed ?? 0, "vote")}
    </span>
  );
  return (
    <Page title={item.name} parent={parent} actions={state}>
      {item.failure && <p className="error">{item.failure}</p>}
      {item.flags.map(({ username, reason }) => (
        <p key={username} className="warning">
          Flagged by {username}: {reason}
        </p>
      ))}
      {item.targets.map((target) => (
        <Target key={target.id} target={target} />
      ))}
      <Cleaning item={item} />
    </Page>
  );
}

function Target({ target }: { target: TargetView }) {
  const { decision, sketch } = target;
  return (
    <section className="stack">
      {target.label && <h2>{target.label}</h2>}
      <p className="muted">
        {decision
          ? RULES[decision.rule]
          : "This is the automatic skeleton. The votes show here once they are all in."}
      </p>
      <div className="candidates">
        {decision?.candidates
          .toSorted((a, b) => a.reconstruction_error - b.reconstruction_error)
          .map((candidate) => (
            <Candidate key={candidate.tips.join()} target={target} candidate={candidate} />
          )) ?? (
          <div className="card">
            <SketchPicture sketches={[sketch]} />
          </div>
        )}
      </div>
    </section>
  );
}

function Candidate({ target, candidate }: { target: TargetView; candidate: CandidateView }) {
  const { chosen, voters, skeleton } = candidate;
  return (
    <figure className="card" data-chosen={chosen}>
      {chosen && (
        <span className="badge corner" data-state="final">
          Chosen
        </span>
      )}
      <SketchPicture sketches={[{ ...target.sketch, skeleton }]} isFinal={chosen} />
      <dl className="measures">
        {[
          ["Hints", voters.length],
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
        {plural(holes, "hole")} filled, {plural(specks, "speck")} dropped. If another setting
        changes the shape, the item needs new votes.
      </p>
      <Form action={item.state === "failed" ? "Retry" : "Prepare again"} onSubmit={prepare} quiet>
        <Select label="Holes and specks" name="holes" options={HOLES} defaultValue={item.holes} />
        <Select
          label="The object is"
          name="foreground"
          options={FOREGROUNDS}
          defaultValue={item.foreground}
        />
      </Form>
    </section>
  );
}
