import { useMutation, useQuery } from "@tanstack/react-query";
import { ChartSpline, Download, Link2, Package } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { api, bodyOf } from "../../api/client";
import type { DatasetView, ReleaseView } from "../../api/schema";
import { Definitions, MEASURES } from "../../ui/Definitions";
import { Dialog } from "../../ui/dialogs/Dialog";
import { Select } from "../../ui/Form";
import { formatBytes, formatMeasure, formatShare, plural } from "../../ui/format";
import { Loaded } from "../../ui/Loaded";
import { Copyable, SharedLink } from "../../ui/SharedLink";
import { toasts } from "../../ui/Toasts";
import { countWithGt } from "../datasets/DownloadDialog";
import { MetadataWarning } from "./MetadataWarning";
import { NewReleaseDialog } from "./NewReleaseDialog";
import { releaseUrl, useReleases } from "./requests";
import { WithdrawalButtons } from "./WithdrawalButtons";

export function ReleasesTab({ dataset }: { dataset: DatasetView }) {
  const [isCreating, setIsCreating] = useState(false);
  const [shared, setShared] = useState<ReleaseView>();
  const query = useReleases(dataset.id);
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
            disabled={!countWithGt(dataset) || query.isPending}
            onClick={() => setIsCreating(true)}
          >
            <Package aria-hidden /> New release
          </button>
        )}
      </div>
      <Loaded query={query}>
        {(releases) =>
          releases.length ? (
            releases.map((release) => (
              <div key={release.id} className="stack tight">
                <ReleaseRow
                  release={release}
                  onShare={isManager ? () => setShared(release) : undefined}
                />
                <MetadataWarning release={release} />
              </div>
            ))
          ) : (
            <p className="muted">
              A release is a named copy of the final items that never changes, so that people can
              cite and share it. This dataset has no releases yet.
            </p>
          )
        }
      </Loaded>
      {query.data?.some(({ card }) => card) && (
        <Definitions
          of={{
            ...(query.data.some(({ card }) => card?.alpha != null) && {
              Alpha:
                "How far the voters agree, corrected for chance. It is 1 if everyone chooses alike.",
            }),
            RE: MEASURES.error,
            SS: MEASURES.simplicity,
          }}
        />
      )}
      {isCreating && (
        <NewReleaseDialog
          dataset={dataset}
          last={query.data?.[0]}
          onClose={() => setIsCreating(false)}
        />
      )}
      {shared && <ShareDialog release={shared} onClose={() => setShared(undefined)} />}
    </section>
  );
}

function ReleaseRow({ release, onShare }: { release: ReleaseView; onShare?(): void }) {
  const { id, name, state } = release;
  return (
    <div className="row wrap">
      <div>
        <h3>
          {name}{" "}
          {state === "withdrawn" && (
            <span className="badge" data-state="failed">
              {release.is_purged ? "purged" : "withdrawn"}
            </span>
          )}
        </h3>
        <ReleaseSummary release={release} />
      </div>
      <span className="spacer" />
      {onShare && <WithdrawalButtons release={release} />}
      {release.card && (
        <Link href={`/releases/${id}`} className="button small">
          <ChartSpline aria-hidden /> {release.is_purged ? "Card" : "Card and results"}
        </Link>
      )}
      {state === "ready" && (
        <>
          {onShare && (
            <button type="button" className="button small" onClick={onShare}>
              <Link2 aria-hidden /> Share
            </button>
          )}
          <a className="button small" href={releaseUrl(id, "download")}>
            <Download aria-hidden /> Download
          </a>
        </>
      )}
    </div>
  );
}

export function ReleaseSummary({
  release: { card, size, sha256, failure, progress },
}: {
  release: ReleaseView;
}) {
  const details = card && [
    card.date,
    plural(card.items ?? 0, "item"),
    card.licence,
    card.alpha != null && `alpha ${formatMeasure(card.alpha, 2)}`,
    card.voters == null &&
      card.agreement != null &&
      `agreement ${formatMeasure(card.agreement, 2)}`,
    card.reconstruction_error != null && `mean RE ${formatMeasure(card.reconstruction_error)}`,
    card.simplicity != null && `mean SS ${formatMeasure(card.simplicity, 3)}`,
    formatBytes(size ?? 0),
  ];
  const building = progress === null ? "Building…" : `Building… ${formatShare(progress)}`;
  return (
    <div>
      <small>
        {details?.filter(Boolean).join(" · ") ??
          (failure
            ? `The release could not be built. ${failure} To try again, make a new release.`
            : building)}
      </small>
      {sha256 && (
        <div>
          <small>SHA-256 {sha256}</small>
        </div>
      )}
    </div>
  );
}

function ShareDialog({ release, onClose }: { release: ReleaseView; onClose(): void }) {
  const params = { path: { release_id: release.id } };
  const [days, setDays] = useState(7);
  const link = useQuery({
    queryKey: ["release link", release.id, days],
    queryFn: () =>
      bodyOf(api.POST("/api/v1/releases/{release_id}/tokens", { params, body: { days } })),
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
      <Select
        label="It works for"
        options={{ 7: "A week", 30: "A month", 365: "A year" }}
        onChange={({ target }) => setDays(Number(target.value))}
      />
      <Loaded query={link}>
        {({ url, page_url, expires_at }) => (
          <>
            <SharedLink
              label="Link to its page"
              grants="see, cite and download this release"
              url={page_url}
              until={expires_at}
            />
            <Copyable label="Download link" value={url}>
              This link downloads the zip directly, which suits a script.
            </Copyable>
          </>
        )}
      </Loaded>
      <button type="button" className="button" onClick={() => revoke.mutate()}>
        Revoke all its links
      </button>
    </Dialog>
  );
}
