export { useFeedback } from "../features/tasks/queries";
