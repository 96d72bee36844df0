/** Requests for the admin's pages. */

import { api, bodyOf } from "../../api/client";
import { useJobReport } from "../../ui/hooks/useJobReport";

export function useStorageUsage() {
  return useJobReport(
    () => bodyOf(api.POST("/api/v1/storage")),
    () => bodyOf(api.GET("/api/v1/storage")),
  );
}
