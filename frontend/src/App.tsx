/** Chooses the page for an address. The server lists the same paths in web/frontend.py. */

import { SearchX } from "lucide-react";
import { Link, Route, Switch } from "wouter";
import { useAccountQuery } from "./api/session";
import { AccountPage } from "./features/accounts/AccountPage";
import { JoinPage } from "./features/accounts/JoinPage";
import { ResetPasswordPage } from "./features/accounts/ResetPasswordPage";
import { SignInPage } from "./features/accounts/SignInPage";
import { StoragePage } from "./features/admin/StoragePage";
import { UsersPage } from "./features/admin/UsersPage";
import { DatasetListPage } from "./features/datasets/DatasetListPage";
import { DatasetPage } from "./features/datasets/DatasetPage";
import { NewDatasetPage } from "./features/datasets/NewDatasetPage";
import { PreviewPage } from "./features/imports/PreviewPage";
import { DownloadFailedPage } from "./features/releases/DownloadFailedPage";
import { ReleasePage } from "./features/releases/ReleasePage";
import { SharedReleasePage } from "./features/releases/SharedReleasePage";
import { ItemPage } from "./features/review/ItemPage";
import { StudyPage } from "./features/studies/StudyPage";
import { EditorPage } from "./features/tasks/EditorPage";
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
            <SignInPage isOwnPage />
          </Route>
          <Route path="/reset" component={ResetPasswordPage} />
          <Route path="/api/v1/releases/:id/download" component={DownloadFailedPage} />
          <Route path={/^\/shared\/(?<id>\d{1,9})$/}>
            {({ id }) => <SharedReleasePage id={Number(id)} />}
          </Route>
          <Route path="/join/:code">
            {({ code }) => <JoinPage code={code} account={account} />}
          </Route>
          <Route>
            {account ? (
              <SignedIn key={account.id} account={account}>
                {/* This is inside SignedIn, so unsent work is still sent if a page crashes. */}
                <PageBoundary>
                  <MemberPages />
                </PageBoundary>
              </SignedIn>
            ) : (
              <SignInPage />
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
      <Route path="/" component={DatasetListPage} />
      <Route path="/account" component={AccountPage} />
      <Route path="/users" component={UsersPage} />
      <Route path="/storage" component={StoragePage} />
      <Route path="/datasets/new" component={NewDatasetPage} />
      <Route
        path={/^\/datasets\/(?<id>\d{1,9})\/?(?<tab>review|people|guidelines|releases|settings)?$/}
      >
        {({ id, tab }) => <DatasetPage key={id} id={Number(id)} tab={tab} />}
      </Route>
      <Route path={/^\/datasets\/(?<id>\d{1,9})\/prune(?:\/(?<task>\d{1,9}))?$/}>
        {({ id, task }) => (
          <EditorPage
            key={`${id}/${task}`}
            datasetId={Number(id)}
            taskId={Number(task) || undefined}
          />
        )}
      </Route>
      <Route path={/^\/datasets\/(?<id>\d{1,9})\/pick$/}>
        {({ id }) => <StudyPage key={id} datasetId={Number(id)} />}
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
