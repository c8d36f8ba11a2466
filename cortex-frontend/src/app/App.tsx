import { lazy, Suspense, type ComponentType } from "react";
import { Redirect, Route, Switch } from "wouter";
import { SignInPage } from "@/features/account/signIn/SignInPage";
import { useSession } from "@/shared/api/session";
import {
  ACCOUNT_PATH,
  ACTIONS_PATH,
  AFTER_RESET_PATH,
  ASSISTANT_PATH,
  CONSENT_PATH,
  DOCUMENT_PATH,
  GOOGLE_PATH,
  INTEGRATIONS_PATH,
  JOIN_PATH,
  PROFILE_PATH,
  RESET_PATH,
  SETUP_PATH,
  SSO_PATH,
  TASKS_PATH,
  USAGE_PATH,
} from "@/shared/navigation/paths";
import { ErrorBoundary } from "@/shared/ui/ErrorBoundary";
import { GuardedRouter } from "@/shared/ui/GuardedRouter";
import { Loading } from "@/shared/ui/Placeholders";
import { useApplyTheme } from "@/shared/ui/theme";
import { Toaster } from "@/shared/ui/Toaster";

/** A page under the top bar. Both load on demand, so that the sign-in page needs neither. */
const withTopBar = <Props extends object>(load: () => Promise<{ default: ComponentType<Props> }>) =>
  lazy(async () => {
    const [{ TopBar }, { default: Page }] = await Promise.all([import("./topBar/TopBar"), load()]);
    return {
      default: (props: Props) => (
        <>
          <TopBar />
          <Page {...props} />
        </>
      ),
    };
  });

const AfterResetPage = lazy(() => import("@/features/account/settings/AfterResetPage"));
const ConsentPage = lazy(() => import("@/features/account/signIn/ConsentPage"));
const JoinPage = lazy(() => import("@/features/account/signIn/JoinPage"));
const ResetPage = lazy(() => import("@/features/account/signIn/ResetPage"));
const SetupPage = lazy(() => import("@/features/account/signIn/SetupPage"));
const SsoPage = lazy(() => import("@/features/account/signIn/SsoPage"));
const LatestCanvas = lazy(() => import("./LatestCanvas"));
const CanvasPage = lazy(() => import("./CanvasPage"));

const AccountPage = withTopBar(() => import("@/features/account/settings/AccountPage"));
const OrgPage = withTopBar(() => import("@/features/orgs/OrgPage"));
const ApprovalsPage = withTopBar(() => import("@/features/approvals/ApprovalsPage"));
const CanvasesPage = withTopBar(() => import("@/features/canvas/list/CanvasesPage"));
const DashboardPage = withTopBar(() => import("@/features/memory/dashboard/DashboardPage"));
const DocumentPage = withTopBar(() => import("@/features/memory/reader/DocumentPage"));
const BatchesPage = withTopBar(() => import("@/features/batches/BatchesPage"));
const BatchPage = withTopBar(() => import("@/features/batches/BatchPage"));
const ComparisonPage = withTopBar(() => import("@/features/comparisons/ComparisonPage"));
const ReplayPage = withTopBar(() => import("@/features/canvas/replay/ReplayPage"));
const TranscriptsPage = withTopBar(() => import("@/features/runs/history/TranscriptsPage"));
const TranscriptPage = withTopBar(() => import("./TranscriptPage"));
const EvaluationsPage = withTopBar(() => import("@/features/evaluations/EvaluationsPage"));
const EvaluationPage = withTopBar(() => import("@/features/evaluations/EvaluationPage"));
const AssistantPage = withTopBar(() => import("@/features/assistant/AssistantPage"));
const TasksPage = withTopBar(() => import("@/features/tasks/TasksPage"));
const ProfilePage = withTopBar(() => import("@/features/assistant/profile/ProfilePage"));
const GooglePage = withTopBar(() => import("@/features/integrations/GooglePage"));
const ActionsPage = withTopBar(() => import("@/features/runs/history/ActionsPage"));
const IntegrationsPage = withTopBar(() => import("@/features/integrations/IntegrationsPage"));
const ModelSettingsPage = withTopBar(() => import("@/features/provider/ModelSettingsPage"));
const UsagePage = withTopBar(() => import("@/features/usage/UsagePage"));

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
      <Route path="/canvases/:id/evaluations">
        {({ id }) => <EvaluationsPage key={id} canvasId={id} />}
      </Route>
      <Route path="/evaluations/:id">{({ id }) => <EvaluationPage key={id} id={id} />}</Route>
      <Route path="/memory" component={DashboardPage} />
      <Route path={DOCUMENT_PATH} component={DocumentPage} />
      <Route path="/transcripts" component={TranscriptsPage} />
      <Route path="/transcripts/:id">{({ id }) => <TranscriptPage key={id} id={id} />}</Route>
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
      <Route path={USAGE_PATH} component={UsagePage} />
      <Route path="/settings" component={ModelSettingsPage} />
      <Route path={INTEGRATIONS_PATH} component={IntegrationsPage} />
      <Route path={ACCOUNT_PATH} component={AccountPage} />
      <Route path={CONSENT_PATH} component={ConsentPage} />
      <Route path={AFTER_RESET_PATH} component={AfterResetPage} />
      <Route path="/orgs/:id/:section?">
        {({ id, section }) => <OrgPage key={id} id={id} section={section} />}
      </Route>
      <Redirect to="/" replace />
    </Switch>
  );
}
