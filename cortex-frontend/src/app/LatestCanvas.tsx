import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { Redirect } from "wouter";
import { allCanvases, createFromExample, DEMO } from "@/features/drawing/saving/queries";
import { allOrgs } from "@/features/workspaces/queries";
import { hasChosenWorkspace, useWorkspace } from "@/features/workspaces/workspace";
import { queryClient } from "@/shared/api/queryClient";
import { CANVASES_PATH, canvasPath } from "@/shared/navigation/paths";
import { Failure, Loading } from "@/shared/ui/Placeholders";
import { TopBar } from "./topBar/TopBar";

async function latestOrDemo() {
  const canvases = await queryClient.fetchQuery(allCanvases);
  const { orgId } = useWorkspace.getState();
  // Just after sign-in none is chosen, and all of someone's canvases may be an org's.
  const latest =
    canvases.find(({ org_id }) => org_id === orgId) ??
    (hasChosenWorkspace() ? undefined : canvases[0]);
  if (latest) return canvasPath(latest.id);
  if (canvases.length > 0 || (await queryClient.fetchQuery(allOrgs)).length > 0)
    return CANVASES_PATH;
  return canvasPath((await createFromExample(DEMO.id, null)).id);
}

/** Go to the workspace's newest canvas. Only someone with no canvas and no org gets the demo. */
export default function LatestCanvas() {
  const latest = useQuery({
    queryKey: ["latest-canvas"],
    // Signing in wakes every open tab at once, and only one of them should make the demo.
    queryFn: async () => navigator.locks?.request("cortex.demo", latestOrDemo) ?? latestOrDemo(),
    staleTime: Infinity,
    gcTime: 0,
  });

  // Preload the editor during the request. If that fails, the editor's own route says so.
  useEffect(() => void import("./CanvasPage").catch(() => {}), []);

  if (latest.data) return <Redirect to={latest.data} replace />;
  return (
    <>
      <TopBar />
      {latest.error ? (
        <Failure title="Your canvases didn’t load" error={latest.error} retry={latest.refetch} />
      ) : (
        <Loading />
      )}
    </>
  );
}
