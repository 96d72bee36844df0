export { useDataset } from "../features/datasets/requests";
export {
  refetchTaskQuery,
  setWorkload,
  useAnsweredTasks,
  useWorkload,
} from "../features/tasks/queries";
export {
  FAST_POLL_MS as BUSY_MS,
  queryClient,
  refreshAll,
  SLOW_POLL_MS as QUIET_MS,
} from "./queryClient";
export { readAccount, useAccountQuery } from "./session";
