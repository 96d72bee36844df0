import { useMutation, useQuery } from "@tanstack/react-query";
import { ChartSpline, Download, Link2, Package } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { api, bodyOf, inDataset, SITE } from "../../api/client";
import { refreshAll, useReleases } from "../../api/queries";
import { RANGES } from "../../api/ranges";
import type { DatasetView, ReleaseView } from "../../api/schema";
import { Dialog } from "../../ui/Dialog";
import { Field, Form } from "../../ui/Form";
import { formatBytes, formatCount, formatMeasure, formatShare, plural } from "../../ui/format";
import { Loaded } from "../../ui/Loaded";
import { SharedLink } from "../../ui/SharedLink";
import { toasts } from "../../ui/Toasts";
import { ContentsChooser, countWithGt, usualContents } from "../dataset/DownloadDialog";

export function Releases({ dataset }: { dataset: DatasetView }) {
  const [isCreating, setIsCreating] = useState(false);
  const [shared, setShared] = useState<ReleaseView>();
  const isManager = dataset.role === "manager";
  return (
    <section className="card" aria-label="Releases">
      <div className="row">
        <h2>Releases</h2>
        <span className="spacer" />
        {isManager && (
          <button
            type="button"
            className="button"
            disabled={!countWithGt(dataset)}
            onClick={() => setIsCreating(true)}
          >
            <Package aria-hidden /> New release
          </button>
        )}
      </div>
      <Loaded query={useReleases(dataset.id)}>
        {(releases) =>
          releases.length ? (
            releases.map((release) => (
              <Release
                key={release.id}
                release={release}
                onShare={isManager ? () => setShared(release) : undefined}
              />
            ))
          ) : (
            <p className="muted">
              A release freezes the final items under a name, to cite and to share.
            </p>
          )
        }
      </Loaded>
      {isCreating && <NewReleaseDialog dataset={dataset} onClose={() => setIsCreating(false)} />}
      {shared && <ShareDialog release={shared} onClose={() => setShared(undefined)} />}
    </section>
  );
}

function Release({ release, onShare }: { release: ReleaseView; onShare?(): void }) {
  const { id, name, card } = release;
  return (
    <div className="row wrap">
      <div>
        <h3>{name}</h3>
        <ReleaseFacts release={release} />
      </div>
      <span className="spacer" />
      {card && (
        <>
          <Link href={`/releases/${id}`} className="button small">
            <ChartSpline aria-hidden /> Results
          </Link>
          {onShare && (
            <button type="button" className="button small" onClick={onShare}>
              <Link2 aria-hidden /> Share
            </button>
          )}
          <a className="button small" href={`${SITE}/api/v1/releases/${id}/download`} download>
            <Download aria-hidden /> Download
          </a>
        </>
      )}
    </div>
  );
}

export function ReleaseFacts({
  release: { card, size, sha256, failure, progress },
}: {
  release: ReleaseView;
}) {
  const facts = card && [
    card.date,
    plural(card.items ?? 0, "item"),
    card.agreement != null && `agreement ${formatMeasure(card.agreement, 2)}`,
    card.reconstruction_error != null && `mean RE ${formatMeasure(card.reconstruction_error)}`,
    card.simplicity != null && `mean SS ${formatMeasure(card.simplicity, 3)}`,
    formatBytes(size ?? 0),
  ];
  const building = progress === null ? "Building…" : `Building… ${formatShare(progress)}`;
  return (
    <div>
      <small>
        {facts?.filter(Boolean).join(" · ") ??
          (failure ? `Failed. ${failure} Make it again to retry.` : building)}
      </small>
      {sha256 && (
        <div>
          <small>SHA-256 {sha256}</small>
        </div>
      )}
    </div>
  );
}

function NewReleaseDialog({ dataset, onClose }: { dataset: DatasetView; onClose(): void }) {
  const [contents, setContents] = useState(() => usualContents(dataset));
  async function create({ name }: Record<string, string>) {
    const own = inDataset(dataset.id);
    await bodyOf(
      api.POST("/api/v1/datasets/{dataset_id}/releases", { ...own, body: { name, ...contents } }),
    );
    await refreshAll();
    onClose();
  }
  return (
    <Dialog title="New release" onClose={onClose}>
      <Form action="Freeze" onSubmit={create}>
        <Field label="Name" name="name" placeholder="1.0" {...RANGES.NewRelease.name} data-first />
        <p className="muted">
          It holds the items that have enough votes or a review when you choose Freeze: just now{" "}
          {formatCount(countWithGt(dataset))} of {formatCount(dataset.progress.items)}. Its card
          quotes the guidelines.
        </p>
        <ContentsChooser dataset={dataset} contents={contents} onChange={setContents} />
      </Form>
    </Dialog>
  );
}

function ShareDialog({ release, onClose }: { release: ReleaseView; onClose(): void }) {
  const params = { path: { release_id: release.id } };
  const link = useQuery({
    queryKey: ["release link", release.id],
    queryFn: () => bodyOf(api.POST("/api/v1/releases/{release_id}/tokens", { params, body: {} })),
    staleTime: "static",
    gcTime: 0,
  });
  const revoke = useMutation({
    mutationFn: () => bodyOf(api.DELETE("/api/v1/releases/{release_id}/tokens", { params })),
    onSuccess() {
      toasts.show(`No link to ${release.name} works any more.`);
      onClose();
    },
    onError: (error) => toasts.show(error.message),
  });
  return (
    <Dialog title={`Share ${release.name}`} onClose={onClose}>
      <Loaded query={link}>
        {({ url, expires_at }) => (
          <SharedLink
            label="Download link"
            grants="download this release"
            url={url}
            until={expires_at}
          />
        )}
      </Loaded>
      <button type="button" className="button" onClick={() => revoke.mutate()}>
        Revoke all its links
      </button>
    </Dialog>
  );
}
