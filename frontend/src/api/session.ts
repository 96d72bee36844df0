/** Who is signed in. */

import { useQuery } from "@tanstack/react-query";
import { api, bodyOf, expectAccount } from "./client";
import { hasStatus } from "./errors";
import { queryClient } from "./queryClient";

export const readAccount = () => bodyOf(api.GET("/api/v1/me"));

/** Its data is null when nobody is signed in. */
export function useAccountQuery() {
  async function queryFn() {
    try {
      const account = await readAccount();
      expectAccount(account.id);
      return account;
    } catch (error) {
      // Someone whose sign-in has expired keeps their page, and is asked to sign in over it.
      if (hasStatus(error, 401) && !queryClient.getQueryData(["account"])) return null;
      throw error;
    }
  }
  return useQuery({ queryKey: ["account"], queryFn, staleTime: Infinity });
}
