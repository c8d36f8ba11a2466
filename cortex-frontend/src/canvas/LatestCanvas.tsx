import { useQuery } from "@tanstack/react-query";
import { Redirect } from "wouter";
import { TopBar } from "@/shell/TopBar";
import { Failure, Loading } from "@/ui/Placeholders";
import { canvasPath, createFromExample, DEMO, listCanvases } from "./requests";

async function latestOrDemo() {
  const { items } = await listCanvases(1);
  return (items[0] ?? (await createFromExample(DEMO.id))).id;
}

/** Go to the person's newest canvas. Someone with none gets the demo. */
export function LatestCanvas() {
  const latest = useQuery({
    queryKey: ["latest-canvas"],
    // Signing in wakes every open tab at once, and only one of them should make the demo.
    queryFn: async () => navigator.locks?.request("cortex.demo", latestOrDemo) ?? latestOrDemo(),
    staleTime: Infinity,
    gcTime: 0,
  });

  if (latest.data) return <Redirect to={canvasPath(latest.data)} replace />;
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
