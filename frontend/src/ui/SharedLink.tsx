import { Copy } from "lucide-react";
import { useRef, useState } from "react";

interface Props {
  label: string;
  /** What its holder can do. */
  grants: string;
  url: string;
  until: string;
}

export function SharedLink({ label, grants, url, until }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const [isCopied, setIsCopied] = useState(false);
  const isLocal = ["127.0.0.1", "localhost", "[::1]"].includes(new URL(url).hostname);

  async function copy() {
    input.current?.select();
    // A page served over plain HTTP has no clipboard; the selection is then ready for Ctrl C.
    await navigator.clipboard?.writeText(url);
    setIsCopied(Boolean(navigator.clipboard));
  }

  return (
    <div className="field">
      <div className="row">
        <input ref={input} aria-label={label} readOnly value={url} />
        <button type="button" className="button primary" onClick={copy}>
          <Copy aria-hidden /> {isCopied ? "Copied" : "Copy"}
        </button>
      </div>
      <small>
        Anyone with this link can {grants} until{" "}
        {new Date(until).toLocaleDateString(undefined, { dateStyle: "long" })}.
        {isLocal &&
          " It works on this computer only. For others, serve with --host 0.0.0.0 and open Midrib by its network address."}
      </small>
    </div>
  );
}
