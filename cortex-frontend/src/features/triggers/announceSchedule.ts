import { queryClient } from "@/shared/api/queryClient";
import { toast } from "@/shared/ui/toasts";
import { triggersOf } from "./queries";

/** An example may come with a schedule, which then runs without being asked. */
export async function announceSchedule(canvasId: string) {
  await queryClient.prefetchQuery(triggersOf(canvasId));
  const timetable = queryClient.getQueryData(triggersOf(canvasId).queryKey)?.items[0]?.timetable;
  if (!timetable) return;
  toast({
    tone: "info",
    lasting: true,
    title: "This example has a live schedule",
    detail: `${timetable.in_words} (${timetable.time_zone}). Change it, or switch it off, under Triggers.`,
  });
}
