/** One item as a manager sees it: its targets with their votes, and how it was cleaned. */

import { Archive, Download } from "lucide-react";
import { useSearchParams } from "wouter";
import { api, bodyOf } from "../../api/client";
import { refreshAll } from "../../api/queryClient";
import type { ItemView, Preparation } from "../../api/schema";
import { ActionButton } from "../../ui/ActionButton";
import { Form } from "../../ui/Form";
import { Loaded } from "../../ui/Loaded";
import { Page } from "../../ui/Page";
import { curate } from "../curation/requests";
import { exportUrl, useDataset } from "../datasets/requests";
import { CleaningFields, describeCleaning } from "../datasets/settings/CleaningDialog";
import { ReplacementCard } from "../imports/attaching/Undoing";
import { FillsWindow } from "./FillsWindow";
import { ItemReview } from "./ItemReview";
import { ItemScaleCard } from "./ItemScaleCard";
import { atVersion } from "./itemVersion";
import { targetIn, targetQuery } from "./links";
import { OutlineAgain } from "./OutlineAgain";
import { describeWorkAtStake } from "./repairs/repairs";
import { isTraced, type ReviewedItem, useItem } from "./requests";
import { TracingCard } from "./rereading/TracingCard";
import { TargetsCard } from "./TargetsCard";

export function ItemPage({ id }: { id: number }) {
  const query = useItem(id);
  if (query.data) return <Item item={query.data} />;
  return (
    <Page title="Item">
      <Loaded query={query}>{() => null}</Loaded>
    </Page>
  );
}

function Item({ item }: { item: ReviewedItem }) {
  const [address, setAddress] = useSearchParams();
  const query = useDataset(item.dataset_id, { live: false });
  const parent = { href: `/datasets/${item.dataset_id}`, name: query.data?.name ?? "Dataset" };
  const isManager = query.data?.role === "manager";
  const parts: Record<string, string> =
    query.data?.structure === "shape" ? {} : { include: "branches" };
  const mayOutline =
    item.has_preview && item.state !== "outlining" && !isTraced(item) && !query.data?.is_study;
  const aside = { kind: "aside", is_set_aside: item.state !== "aside" } as const;
  const actions = (
    <>
      {isManager && (
        <ActionButton act={() => curate(item.dataset_id, { items: [item.id] }, aside)}>
          <Archive aria-hidden /> {aside.is_set_aside ? "Set aside" : "Bring back"}
        </ActionButton>
      )}
      {isManager && mayOutline && <OutlineAgain item={item} />}
      {item.targets.some((target) => target.decision) && (
        <a
          className="button"
          href={exportUrl(item.dataset_id, { item: item.name, ...parts })}
          download
        >
          <Download aria-hidden /> Download GT
        </a>
      )}
    </>
  );
  return (
    <Page title={item.name} parent={parent} actions={actions}>
      <Loaded query={query}>
        {(dataset) => (
          <FillsWindow className={item.targets.length || item.has_preview ? "" : "empty"}>
            <ItemReview
              item={item}
              dataset={dataset}
              origin={item.id}
              startAt={targetIn(address)}
              onShow={(position) => setAddress(targetQuery(position), { replace: true })}
            />
          </FillsWindow>
        )}
      </Loaded>
      {isManager && <TracingCard item={item} />}
      {isManager && <ReplacementCard item={item} />}
      {isManager && query.data && <TargetsCard item={item} dataset={query.data} />}
      {isManager && !isTraced(item) && <CleaningCard item={item} />}
      {isManager && query.data && <ItemScaleCard item={item} dataset={query.data} />}
    </Page>
  );
}

function CleaningCard({ item }: { item: ItemView }) {
  const isShape = useDataset(item.dataset_id, { live: false }).data?.source === "shape";
  const holes = item.targets.reduce((sum, target) => sum + target.holes_filled, 0);
  const specks = item.targets.reduce((sum, target) => sum + target.specks_dropped, 0);
  const work = describeWorkAtStake(item);
  async function prepare({ masks, ...others }: Preparation) {
    const body = { ...others, masks: masks || null };
    const request = api.POST("/api/v1/items/{item_id}/prepare", { ...atVersion(item), body });
    await bodyOf(request).finally(refreshAll);
  }
  return (
    <section className="card narrow">
      <h2>Cleaning</h2>
      <p className="muted">
        Midrib can fill holes and drop specks (small stray pieces) before it computes a skeleton. In
        this item: {describeCleaning(holes, specks) || "nothing was changed"}. If a different
        setting changes the shape, the item needs new votes{work && `: ${work} will stop counting`}.
      </p>
      <Form action={item.state === "failed" ? "Retry" : "Prepare again"} onSubmit={prepare} quiet>
        <CleaningFields
          key={`${item.holes} ${item.foreground} ${item.masks}`}
          current={isShape ? { ...item, masks: undefined } : item}
        />
      </Form>
    </section>
  );
}
