/** How the browser's address is read and changed when someone signs in or out. */

import { useLocationProperty } from "wouter/use-browser-location";
import { SITE } from "../../api/client";

/** Loads the page anew, so that one person's data does not stay in memory for the next person. */
export const loadFreshPage = (path: string) => location.replace(SITE + path);

/**
 * The token of a sign-in, reset or share link. It stays in the address until it is used, so it
 * survives a reload. Opening another link in the same tab changes only the hash, and loads no page.
 */
export const useLinkToken = () => useLocationProperty(() => location.hash.slice(1));
