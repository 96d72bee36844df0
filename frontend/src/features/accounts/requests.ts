/** Requests for signing in, joining and API tokens. */

import { useQuery } from "@tanstack/react-query";
import { api, bodyOf } from "../../api/client";

export function useInvite(code: string) {
  const queryFn = () => bodyOf(api.GET("/api/v1/invites/{code}", { params: { path: { code } } }));
  return useQuery({ queryKey: ["invite", code], queryFn });
}

export const exchangeToken = (token: string) =>
  bodyOf(api.POST("/api/v1/session/exchange", { body: { token } }));

export function useApiTokens() {
  return useQuery({ queryKey: ["tokens"], queryFn: () => bodyOf(api.GET("/api/v1/me/tokens")) });
}
