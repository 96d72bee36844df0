import { Copy } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { formatDate } from "./format";

interface Props {
  label: string;
  /** What someone with the link can do, such as "join". */
  grants: string;
  url: string;
  until: string;
}

export function SharedLink({ label, grants, url, until }: Props) {
  const isLocal = ["127.0.0.1", "localhost", "[::1]"].includes(new URL(url).hostname);
  return (
    <Copyable label={label} value={url}>
      Anyone with this link can {grants} until {formatDate(until)}.
      {isLocal &&
        " The link works on this computer only. To share it, start the server with --host 0.0.0.0, and open Midrib at its network address."}
    </Copyable>
  );
}

export function Copyable(props: { label: string; value: string; children: ReactNode }) {
  const input = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState<string>();

  async function copy() {
    input.current?.select();
    // A page served over plain HTTP has no clipboard; the selection is then ready for Ctrl C.
    await navigator.clipboard?.writeText(props.value);
    if (navigator.clipboard) setCopied(props.value);
  }

  return (
    <div className="field">
      <div className="row">
        <input ref={input} aria-label={props.label} readOnly value={props.value} />
        <button type="button" className="button primary" onClick={copy}>
          <Copy aria-hidden /> {copied === props.value ? "Copied" : "Copy"}
        </button>
      </div>
      <small>{props.children}</small>
    </div>
  );
}
