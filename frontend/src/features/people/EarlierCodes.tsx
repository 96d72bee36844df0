import { formatDate } from "../../ui/format";
import { useMyFigures } from "./requests";

/** The participant's completion codes that a later round or a manager's change has replaced. */
export function EarlierCodes({ datasetId }: { datasetId: number }) {
  return useMyFigures(datasetId).data?.earlier_codes.map(({ outcome, code, url, at }) => (
    <small key={`${outcome} ${code} ${url}`}>
      Your earlier code, from {formatDate(at)}: <bdi>{code ?? url}</bdi>
    </small>
  ));
}
