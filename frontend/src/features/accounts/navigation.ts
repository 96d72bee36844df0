/** How the browser's address is read and changed when someone signs in or out. */

import { useLocationProperty } from "wouter/use-browser-location";
import { SITE } from "../../api/client";

/** A fresh page, so that nothing of one person's stays in memory for the next. */
export const loadFreshPage = (path: string) => location.replace(SITE + path);

/**
 * It stays in the address until it is spent, so that it survives a reload. Another link that is
 * opened in the same tab changes only this, and loads no page.
 */
export const useLinkToken = () => useLocationProperty(() => location.hash.slice(1));
