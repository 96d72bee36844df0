import type { ReleaseView } from "../../api/schema";
import { plural } from "../../ui/format";

/**
 * Warns of metadata, such as GPS positions, in a release's pictures. Only managers get this data.
 */
export function MetadataWarning({ release }: { release: ReleaseView }) {
  const found = release.picture_metadata;
  if (!found || (found.is_checked && !found.files)) return null;
  if (!found.is_checked && !found.failure) {
    return <p className="muted">Midrib is checking this release's pictures for metadata…</p>;
  }
  const finding = found.is_checked
    ? `This release has picture metadata in ${plural(found.files, "file")}, such as ` +
      `${found.examples[0]}: ${found.kinds.join(", ")}.`
    : `This release could not be checked for picture metadata. ${found.failure}`;
  return (
    <div className="warning stack tight" role="note" aria-label="Picture metadata">
      <p>{finding} Such metadata can tell where a photograph was taken, or whom it shows.</p>
      <p>
        A release never changes. Make a new one, whose pictures will hold only pixels and a colour
        profile
        {release.state === "ready" ? ", and withdraw this one." : ". This one is withdrawn."} Only
        managers see this note.
      </p>
    </div>
  );
}
