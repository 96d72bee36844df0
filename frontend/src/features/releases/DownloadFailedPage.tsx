import { useParams, useSearchParams } from "wouter";
import { SignedOutPage } from "../../ui/Page";
import { useRelease } from "./requests";

/** Shown when a release's download link no longer works. The visitor may have no account. */
export function DownloadFailedPage() {
  const id = Number(useParams().id);
  const token = useSearchParams()[0].get("token") ?? undefined;
  const { data: release, isPending } = useRelease(id, token);
  if (isPending) return null;
  if (release?.state !== "withdrawn") return <ExpiredLink />;
  return (
    <SignedOutPage title="This release is withdrawn">
      <p>{release.withdrawal || "Its authors no longer offer it."}</p>
    </SignedOutPage>
  );
}

export function ExpiredLink() {
  return (
    <SignedOutPage title="This link no longer works">
      <p>It has expired or has been revoked. Ask whoever sent it to you for a new one.</p>
    </SignedOutPage>
  );
}
