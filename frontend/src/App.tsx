/** Which page an address shows. The server lists the same paths, in `frontend.py`. */

import { SearchX } from "lucide-react";
import { Link, Route, Switch } from "wouter";
import { useAccountQuery } from "./api/queries";
import { AccountPage } from "./features/accounts/AccountPage";
import { Join } from "./features/accounts/Join";
import { Reset } from "./features/accounts/ResetPassword";
import { SignIn } from "./features/accounts/SignIn";
import { Storage } from "./features/admin/Storage";
import { Users } from "./features/admin/Users";
import { DatasetPage } from "./features/datasets/DatasetPage";
import { Datasets } from "./features/datasets/Datasets";
import { NewDataset } from "./features/datasets/NewDataset";
import { PreviewPage } from "./features/imports/PreviewPage";
import { EndedLink } from "./features/releases/EndedLink";
import { ReleasePage } from "./features/releases/ReleasePage";
import { SharedRelease } from "./features/releases/SharedRelease";
import { ItemPage } from "./features/review/ItemPage";
import { Picking } from "./features/studies/Picking";
import { Prune } from "./features/tasks/EditorPage";
import { SignedIn } from "./saving/SignedIn";
import { PageBoundary } from "./ui/ErrorBoundary";
import { Loaded, Notice } from "./ui/Loaded";
import { Page } from "./ui/Page";

export function App() {
  return (
    <Loaded query={useAccountQuery()}>
      {(account) => (
        <Switch>
          <Route path="/sign-in">
            <SignIn isOwnPage />
          </Route>
          <Route path="/reset" component={Reset} />
          <Route path="/api/v1/releases/:id/download" component={EndedLink} />
          <Route path={/^\/shared\/(?<id>\d{1,9})$/}>
            {({ id }) => <SharedRelease id={Number(id)} />}
          </Route>
          <Route path="/join/:code">{({ code }) => <Join code={code} account={account} />}</Route>
          <Route>
            {account ? (
              <SignedIn key={account.id} account={account}>
                {/* Inside, so that unsent work goes on being sent whatever a page does. */}
                <PageBoundary>
                  <MemberPages />
                </PageBoundary>
              </SignedIn>
            ) : (
              <SignIn />
            )}
          </Route>
        </Switch>
      )}
    </Loaded>
  );
}

function MemberPages() {
  return (
    <Switch>
      <Route path="/" component={Datasets} />
      <Route path="/account" component={AccountPage} />
      <Route path="/users" component={Users} />
      <Route path="/storage" component={Storage} />
      <Route path="/datasets/new" component={NewDataset} />
      <Route
        path={/^\/datasets\/(?<id>\d{1,9})\/?(?<tab>review|people|guidelines|releases|settings)?$/}
      >
        {({ id, tab }) => <DatasetPage key={id} id={Number(id)} tab={tab} />}
      </Route>
      <Route path={/^\/datasets\/(?<id>\d{1,9})\/prune(?:\/(?<task>\d{1,9}))?$/}>
        {({ id, task }) => (
          <Prune key={`${id}/${task}`} datasetId={Number(id)} taskId={Number(task) || undefined} />
        )}
      </Route>
      <Route path={/^\/datasets\/(?<id>\d{1,9})\/pick$/}>
        {({ id }) => <Picking key={id} datasetId={Number(id)} />}
      </Route>
      <Route path={/^\/uploads\/(?<id>\d{1,9})$/}>
        {({ id }) => <PreviewPage key={id} id={Number(id)} />}
      </Route>
      <Route path={/^\/items\/(?<id>\d{1,9})$/}>
        {({ id }) => <ItemPage key={id} id={Number(id)} />}
      </Route>
      <Route path={/^\/releases\/(?<id>\d{1,9})$/}>
        {({ id }) => <ReleasePage key={id} id={Number(id)} />}
      </Route>
      <Route>
        <Page title="Not found">
          <Notice icon={SearchX} title="There is no such page">
            <Link href="/">Go to your datasets</Link>
          </Notice>
        </Page>
      </Route>
    </Switch>
  );
}
