/** The frames that pages sit in. */

import { Moon, Sun, UserRound } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useAccountQuery } from "../api/session";
import leaf from "./leaf.svg";
import { switchTheme, useTheme } from "./theme";

interface Props {
  title: string;
  parent?: { href: string; name: string };
  actions?: ReactNode;
  narrow?: boolean;
  children: ReactNode;
}

export function Page({ title, parent, actions, narrow, children }: Props) {
  const account = useAccountQuery().data;
  return (
    <>
      <title>{`${title} · Midrib`}</title>
      <header className="bar">
        <Link href="/" className="brand">
          <img src={leaf} alt="" /> Midrib
        </Link>
        {parent && (
          <Link href={parent.href} className="crumb clipped">
            {parent.name}
          </Link>
        )}
        <span className="spacer" />
        <ThemeButton />
        {account && (
          <Link href="/account" className="button quiet">
            <UserRound aria-hidden /> <span className="clipped">{account.username}</span>
          </Link>
        )}
      </header>
      <main className={narrow ? "page narrow" : "page"}>
        <div className="row wrap">
          <h1>{title}</h1>
          <span className="spacer" />
          <div className="row wrap">{actions}</div>
        </div>
        {account && !account.has_password && !account.participant && !narrow && (
          <p className="muted">
            You signed in with a one-time link. <Link href="/account">Choose a password</Link> to
            sign in again later.
          </p>
        )}
        {children}
      </main>
    </>
  );
}

/** The frame of a page for someone who is not signed in. */
export function SignedOutPage({
  title,
  wide,
  children,
}: {
  title: string;
  wide?: boolean;
  children: ReactNode;
}) {
  return (
    <main className="centred signed-out" data-wide={wide}>
      <title>{`${title} · Midrib`}</title>
      <span className="brand">
        <img src={leaf} alt="" /> Midrib
      </span>
      <section className="card">
        <h1>{title}</h1>
        {children}
      </section>
    </main>
  );
}

export function ThemeButton({ className = "" }: { className?: string }) {
  const isDark = useTheme() === "dark";
  const label = isDark ? "Light theme" : "Dark theme";
  return (
    <button
      type="button"
      className={`icon-button ${className}`}
      aria-label={label}
      onClick={switchTheme}
    >
      {isDark ? <Sun aria-hidden /> : <Moon aria-hidden />}
      <span className="tooltip" aria-hidden>
        {label}
      </span>
    </button>
  );
}
