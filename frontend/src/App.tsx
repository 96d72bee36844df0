/** Which page an address shows. The server lists the same paths, in `frontend.py`. */

import { SearchX } from "lucide-react";
import { Link, Route, Switch } from "wouter";
import { useAccountQuery } from "./api/queries";
import { AccountPage } from "./pages/AccountPage";
import { Datasets } from "./pages/Datasets";
import { DatasetPage } from "./pages/dataset/DatasetPage";
import { PreviewPage } from "./pages/importing/PreviewPage";
import { Join } from "./pages/Join";
import { NewDataset } from "./pages/NewDataset";
import { Prune } from "./pages/Prune";
import { Reset } from "./pages/Reset";
import { EndedLink } from "./pages/releases/EndedLink";
import { ReleasePage } from "./pages/releases/ReleasePage";
import { SharedRelease } from "./pages/releases/SharedRelease";
import { ItemPage } from "./pages/review/ItemPage";
import { SignIn } from "./pages/SignIn";
import { Storage } from "./pages/Storage";
import { Picking } from "./pages/study/Picking";
import { Users } from "./pages/Users";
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
