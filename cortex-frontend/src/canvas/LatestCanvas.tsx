import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { Redirect } from "wouter";
import { queryClient } from "@/api/queryClient";
import { TopBar } from "@/shell/TopBar";
import { allOrgs } from "@/teams/queries";
import { isChosen, useWorkspace } from "@/teams/workspace";
import { Failure, Loading } from "@/ui/Placeholders";
import { allCanvases, CANVASES_PATH, canvasPath, createFromExample, DEMO } from "./requests";

async function latestOrDemo() {
  const canvases = await queryClient.fetchQuery(allCanvases);
  const { orgId } = useWorkspace.getState();
  // Just after sign-in none is chosen, and all of someone's canvases may be an org's.
  const latest =
    canvases.find(({ org_id }) => org_id === orgId) ?? (isChosen() ? undefined : canvases[0]);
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

  // The editor downloads while the server is asked. Its own route reports a failure.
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
