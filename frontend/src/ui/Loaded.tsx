/** The loading, error and empty states that every page shares. */

import type { UseQueryResult } from "@tanstack/react-query";
import { LoaderCircle, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { hasStatus, isTemporary } from "../api/errors";

interface Props<Data> {
  query: UseQueryResult<Data>;
  children(data: Data): ReactNode;
}

/** Keeps earlier data during an outage, but not once the server answers 403 or 404. */
export function dataOf<Data>({ data, error }: UseQueryResult<Data>): Data | undefined {
  return hasStatus(error, 403) || hasStatus(error, 404) ? undefined : data;
}

export function Loaded<Data>({ query, children }: Props<Data>) {
  const data = dataOf(query);
  if (data !== undefined) return children(data);
  return query.error ? <Failure error={query.error} onRetry={query.refetch} /> : <Waiting />;
}

export function Waiting({ text = "Loading" }: { text?: string }) {
  return (
    <p className="waiting" role="status">
      <LoaderCircle aria-hidden /> {text}
    </p>
  );
}

export function Failure({ error, onRetry }: { error?: Error; onRetry(): void }) {
  return (
    <Notice icon={TriangleAlert} title="That could not be opened">
      <p role="alert">{error?.message}</p>
      <div className="row wrap">
        <button type="button" className="button" onClick={() => onRetry()}>
          Try again
        </button>
        {!isTemporary(error) && (
          <Link href="/" className="button">
            Go to your datasets
          </Link>
        )}
      </div>
    </Notice>
  );
}

export function Notice(props: { icon: LucideIcon; title: string; children?: ReactNode }) {
  return (
    <div className="notice">
      <props.icon aria-hidden />
      <h2>{props.title}</h2>
      {props.children}
    </div>
  );
}
