/** Shows a notice instead of a component that has crashed, so that no page goes blank. */

import { TriangleAlert } from "lucide-react";
import { Component, type ReactNode } from "react";
import { useLocation } from "wouter";
import { SITE } from "../api/client";
import { Notice } from "./Loaded";

interface Props {
  fallback(error: unknown): ReactNode;
  /** When this changes, the children are tried again. */
  resetKey?: unknown;
  children: ReactNode;
}

interface State {
  failure?: { error: unknown };
  resetKey?: unknown;
}

export class ErrorBoundary extends Component<Props, State> {
  state: State = {};

  static getDerivedStateFromError(error: unknown): State {
    return { failure: { error } };
  }

  static getDerivedStateFromProps({ resetKey }: Props, state: State): State | null {
    return resetKey === state.resetKey ? null : { resetKey, failure: undefined };
  }

  render(): ReactNode {
    const { failure } = this.state;
    return failure ? this.props.fallback(failure.error) : this.props.children;
  }
}

/** Renders again when the address changes, so that the browser's Back button works. */
export function PageBoundary({ children }: { children: ReactNode }) {
  const [address] = useLocation();
  return (
    <ErrorBoundary resetKey={address} fallback={(error) => <CrashPage error={error} />}>
      {children}
    </ErrorBoundary>
  );
}

export function CrashPage({ error }: { error: unknown }) {
  return (
    <main className="centred">
      <title>Something went wrong · Midrib</title>
      <CrashNotice error={error}>
        <a className="button" href={`${SITE}/`}>
          Go to your datasets
        </a>
      </CrashNotice>
    </main>
  );
}

/** The children are more buttons or links. */
export function CrashNotice({ error, children }: { error: unknown; children?: ReactNode }) {
  return (
    <Notice icon={TriangleAlert} title="Something went wrong">
      <p role="alert">
        This page could not be shown. Your drafts and answers are kept, on the server or on this
        device.
      </p>
      <div className="row wrap">
        <button type="button" className="button primary" onClick={() => location.reload()}>
          Reload the page
        </button>
        {children}
      </div>
      <small>
        If it happens again, send this to whoever runs the server: <code>{String(error)}</code>
      </small>
    </Notice>
  );
}
