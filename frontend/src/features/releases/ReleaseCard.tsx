/** A release's card: its authors, its contents, its voters' agreement and its citation. */

import { Copy } from "lucide-react";
import type { Card, ReleaseView } from "../../api/schema";
import { Definitions } from "../../ui/Definitions";
import { Figures } from "../../ui/Figures";
import { formatCount, formatMeasure, formatShare, plural } from "../../ui/format";
import { Prose } from "../../ui/Guidelines";
import { toasts } from "../../ui/Toasts";
import { ControlGroup } from "../datasets/overview/ControlGroup";
import { Differences, LabelTable } from "./Inventory";
import { releaseUrl, useReleaseGallery } from "./requests";

interface Props {
  release: ReleaseView;
  card: Card;
  token?: string;
}

export function ReleaseCard({ release, card, token }: Props) {
  const authors = card.authors
    ?.map((author) => `${author.given_names} ${author.name}`.trim())
    .join(", ");
  const count = (value?: number | null) => (value == null ? null : formatCount(value));
  return (
    <>
      <section className="stack tight">
        {authors && <p className="authors">{authors}</p>}
        <p className="muted">
          {card.date} · {card.licence ? `Licence: ${card.licence}` : "No licence was given"}
          {card.url && (
            <>
              {" · "}
              <a href={card.url} rel="noreferrer">
                {card.url}
              </a>
            </>
          )}
        </p>
        <Prose label="Description" text={card.description} />
        {card.simulated_votes && (
          <p className="warning">Some of its votes were made by code, not by people.</p>
        )}
      </section>
      <div className="cards">
        <section className="card top">
          <h2>What it holds</h2>
          <Figures
            large
            of={{
              Items: count(card.items),
              Targets: count(card.targets),
              Votes: count(card.votes),
              Voters: count(card.voters),
            }}
          />
          <small>
            An item is one picture, and a target is one object in it. A vote is one person's
            skeleton for an item.
            {card.grid_votes
              ? ` ${plural(card.grid_votes, "vote")} came from a grid, which shows many targets at once.`
              : ""}
            {card.ignoring_items
              ? ` In ${plural(card.ignoring_items, "item")}, objects with no ground truth are marked as ignore regions, which scores and training leave out.`
              : ""}
          </small>
          <LabelTable inventory={card} />
          <Differences inventory={card} />
        </section>
        <Agreement card={card} />
      </div>
      <div className="cards">
        {card.control_group && (
          <section className="card top" aria-label="Control group">
            <h2>Did the suggestion sway people?</h2>
            <ControlGroup comparison={card.control_group} />
          </section>
        )}
        <Citation release={release} />
        {(card.sources || card.guidelines.trim()) && (
          <section className="card top">
            {card.sources && <h2>Sources</h2>}
            <Prose label="Sources" text={card.sources} />
            {card.guidelines.trim() && (
              <details>
                <summary>What the voters were told</summary>
                <Prose label="Guidelines" text={card.guidelines} />
              </details>
            )}
          </section>
        )}
      </div>
      {release.state === "ready" && <Gallery id={release.id} token={token} />}
    </>
  );
}

function Agreement({ card }: { card: Card }) {
  const { alpha, alpha_interval: interval, human_f1, unchanged_share, agreement } = card;
  const measure = (value?: number | null) => (value == null ? "–" : formatMeasure(value, 2));
  return (
    <section className="card top">
      <h2>How far its voters agree</h2>
      <Figures
        large
        of={{
          "Krippendorff's alpha": (
            <>
              {measure(alpha)} {interval && <small>{interval.map(measure).join(" to ")}</small>}
            </>
          ),
          "People's F1": measure(human_f1),
          "Changed nothing": formatShare(unchanged_share ?? null),
        }}
      />
      {alpha == null && <p className="warning">{whyNoAlpha(card)}</p>}
      <Definitions
        of={{
          "Krippendorff's alpha":
            "Agreement on the branches that were in question, corrected for chance and shown with its 95% interval. It is 1 if everyone chooses alike, and 0 if people never look at the shape.",
          "People's F1":
            "How well one person's skeleton matches another's, from 0 to 1. A detector cannot be expected to score higher.",
          "Changed nothing": "The share of votes that kept the suggested skeleton as it was.",
        }}
      />
      {agreement != null && (
        <small>
          Without the correction for chance, the agreement between two votes is {measure(agreement)}
          .
        </small>
      )}
    </section>
  );
}

function whyNoAlpha({ voters, human_f1 }: Card): string {
  if (voters == null) return "This release was made before Midrib measured agreement.";
  if (human_f1 == null) return "No item has two votes, so there is nothing to compare.";
  return "Nobody added or removed a branch, so the votes do not show how far people agree.";
}

function Gallery({ id, token }: { id: number; token?: string }) {
  const entries = useReleaseGallery(id, token).data;
  if (!entries?.length) return null;
  return (
    <section className="gallery release-items" aria-label="Gallery">
      {entries.map(({ name, labels, split }, number) => (
        <figure key={name} className="tile">
          <img src={releaseUrl(id, `gallery/${number}`, token)} alt="" loading="lazy" />
          <figcaption className="clipped" title={name}>
            {name.split("/").at(-1)}
          </figcaption>
          <small className="clipped">
            {[split, labels.join(", ")].filter(Boolean).join(" · ")}
          </small>
        </figure>
      ))}
    </section>
  );
}

function Citation({ release: { bibtex, sha256 } }: { release: ReleaseView }) {
  async function copy() {
    await navigator.clipboard.writeText(bibtex ?? "");
    toasts.show("The citation is copied.");
  }
  return (
    <section className="card top" aria-label="Citation">
      <div className="row">
        <h2 className="spacer">Cite it</h2>
        {navigator.clipboard && (
          <button type="button" className="button small" onClick={copy}>
            <Copy aria-hidden /> Copy
          </button>
        )}
      </div>
      <pre className="citation">{bibtex}</pre>
      <small>SHA-256 of its zip: {sha256}</small>
    </section>
  );
}
