import { lazy, Suspense } from "react";
import { Redirect, Route, Switch } from "wouter";
import {
  ACTIONS_PATH,
  ASSISTANT_PATH,
  GOOGLE_PATH,
  PROFILE_PATH,
  TASKS_PATH,
} from "@/assistant/paths";
import {
  ACCOUNT_PATH,
  AFTER_RESET_PATH,
  JOIN_PATH,
  RESET_PATH,
  SETUP_PATH,
  SSO_PATH,
} from "@/auth/paths";
import { useSession } from "@/auth/session";
import { SignInPage } from "@/auth/SignInPage";
import { INTEGRATIONS_PATH } from "@/integrations/paths";
import { ErrorBoundary } from "@/shell/ErrorBoundary";
import { GuardedRouter } from "@/shell/GuardedRouter";
import { useApplyTheme } from "@/shell/theme";
import { Loading } from "@/ui/Placeholders";
import { Toaster } from "@/ui/Toaster";

const AccountPage = lazy(() => import("@/account/AccountPage"));
const AfterResetPage = lazy(() => import("@/account/AfterResetPage"));
const JoinPage = lazy(() => import("@/auth/JoinPage"));
const ResetPage = lazy(() => import("@/auth/ResetPage"));
const SetupPage = lazy(() => import("@/auth/SetupPage"));
const SsoPage = lazy(() => import("@/auth/SsoPage"));
const OrgPage = lazy(() => import("@/teams/OrgPage"));
const ApprovalsPage = lazy(() => import("@/approvals/ApprovalsPage"));
const CanvasesPage = lazy(() => import("@/canvases/CanvasesPage"));
const LatestCanvas = lazy(() => import("@/canvas/LatestCanvas"));
const CanvasPage = lazy(() => import("@/canvas/CanvasPage"));
const DashboardPage = lazy(() => import("@/dashboard/DashboardPage"));
const BatchesPage = lazy(() => import("@/batches/BatchesPage"));
const BatchPage = lazy(() => import("@/batches/BatchPage"));
const ComparisonPage = lazy(() => import("@/compare/ComparisonPage"));
const ReplayPage = lazy(() => import("@/runs/replay/ReplayPage"));
const TranscriptsPage = lazy(() => import("@/transcripts/TranscriptsPage"));
const RunPage = lazy(() => import("@/runs/RunPage"));
const AssistantPage = lazy(() => import("@/assistant/AssistantPage"));
const TasksPage = lazy(() => import("@/tasks/TasksPage"));
const ProfilePage = lazy(() => import("@/profile/ProfilePage"));
const GooglePage = lazy(() => import("@/google/GooglePage"));
const ActionsPage = lazy(() => import("@/tools/ActionsPage"));
const IntegrationsPage = lazy(() => import("@/integrations/IntegrationsPage"));
const SettingsPage = lazy(() => import("@/provider/SettingsPage"));

export function App() {
  const signedIn = useSession((session) => session.token !== null);
  useApplyTheme();

  return (
    <div className="flex h-dvh flex-col">
      <Toaster />
      <ErrorBoundary>
        <Suspense fallback={<Loading />}>
          <Switch>
            <Route path={JOIN_PATH} component={JoinPage} />
            <Route path={RESET_PATH} component={ResetPage} />
            <Route path={SETUP_PATH} component={SetupPage} />
            <Route path={SSO_PATH} component={SsoPage} />
            <Route>
              {signedIn ? (
                <GuardedRouter>
                  <Pages />
                </GuardedRouter>
              ) : (
                <SignInPage />
              )}
            </Route>
          </Switch>
        </Suspense>
      </ErrorBoundary>
    </div>
  );
}

function Pages() {
  return (
    <Switch>
      <Route path="/" component={LatestCanvas} />
      <Route path="/canvases" component={CanvasesPage} />
      <Route path="/canvases/:id">{({ id }) => <CanvasPage key={id} id={id} />}</Route>
      <Route path="/memory" component={DashboardPage} />
      <Route path="/transcripts" component={TranscriptsPage} />
      <Route path="/transcripts/:id">{({ id }) => <RunPage key={id} id={id} />}</Route>
      <Route path="/transcripts/:id/replay">{({ id }) => <ReplayPage key={id} id={id} />}</Route>
      <Route path="/comparisons/:id">{({ id }) => <ComparisonPage key={id} id={id} />}</Route>
      <Route path="/batches" component={BatchesPage} />
      <Route path="/batches/:id">{({ id }) => <BatchPage key={id} id={id} />}</Route>
      <Route path={`${ASSISTANT_PATH}/:threadId?`} component={AssistantPage} />
      <Route path={TASKS_PATH} component={TasksPage} />
      <Route path={PROFILE_PATH} component={ProfilePage} />
      <Route path={GOOGLE_PATH} component={GooglePage} />
      <Route path={ACTIONS_PATH} component={ActionsPage} />
      <Route path="/approvals" component={ApprovalsPage} />
      <Route path="/settings" component={SettingsPage} />
      <Route path={INTEGRATIONS_PATH} component={IntegrationsPage} />
      <Route path={ACCOUNT_PATH} component={AccountPage} />
      <Route path={AFTER_RESET_PATH} component={AfterResetPage} />
      <Route path="/orgs/:id/:section?">
        {({ id, section }) => <OrgPage key={id} id={id} section={section} />}
      </Route>
      <Redirect to="/" replace />
    </Switch>
  );
}
