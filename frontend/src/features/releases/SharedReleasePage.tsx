import { Download, PackageX } from "lucide-react";
import { hasStatus } from "../../api/errors";
import { formatBytes } from "../../ui/format";
import { Loaded, Notice, Waiting } from "../../ui/Loaded";
import { Page } from "../../ui/Page";
import { useLinkToken } from "../accounts/navigation";
import { ExpiredLink } from "./DownloadFailedPage";
import { ReleaseCard } from "./ReleaseCard";
import { releaseUrl, useRelease } from "./requests";

/** The page that a share link opens. The visitor may have no account. */
export function SharedReleasePage({ id }: { id: number }) {
  const token = useLinkToken();
  const query = useRelease(id, token);
  if (hasStatus(query.error, 401)) return <ExpiredLink />;
  const { card, size, state, name } = query.data ?? {};
  const download = state === "ready" && (
    <a className="button primary" href={releaseUrl(id, "download", token)}>
      <Download aria-hidden /> Download, {formatBytes(size ?? 0)}
    </a>
  );
  return (
    <Page title={card ? `${card.dataset}, release ${name}` : "A release"} actions={download}>
      <Loaded query={query}>
        {(release) =>
          state === "withdrawn" ? (
            <Notice icon={PackageX} title="This release is withdrawn">
              <p>{release.withdrawal || "Its authors no longer offer it."}</p>
            </Notice>
          ) : card ? (
            <ReleaseCard release={release} card={card} token={token} />
          ) : release.failure ? (
            <Notice icon={PackageX} title="This release could not be made" />
          ) : (
            <Waiting text="The release is being built" />
          )
        }
      </Loaded>
    </Page>
  );
}
