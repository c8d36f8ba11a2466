import { api, messageOf } from "@/api/client";
import { toast } from "@/ui/toasts";

/** Ask the server to stop. The run's last event reports that it has. */
export async function stopRun(id: string) {
  try {
    await api.POST("/api/execution/{execution_id}/cancel", {
      params: { path: { execution_id: id } },
    });
  } catch (error) {
    toast({ tone: "error", title: "The run didn’t stop", detail: messageOf(error) });
  }
}
