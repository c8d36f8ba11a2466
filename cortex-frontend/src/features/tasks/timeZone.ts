import { queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "@/shared/api/client";
import { browserZone } from "@/shared/format/timeZones";

export const TIME_ZONE = "time_zone";

/** The zone of the chat and of Tasks. Unless the person chose one, the server learns this browser's. */
export const ownZone = queryOptions({
  queryKey: ["profile", TIME_ZONE],
  async queryFn() {
    const body = { time_zone: browserZone() };
    return (await unwrap(api.POST("/v1/agent/time-zone", { body }))).time_zone;
  },
  staleTime: 0,
});
