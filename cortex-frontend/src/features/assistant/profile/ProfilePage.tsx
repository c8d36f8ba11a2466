import { useMutation, useQuery } from "@tanstack/react-query";
import { Database } from "lucide-react";
import { TIME_ZONE } from "@/features/tasks/timeZone";
import type { ProfileEntry } from "@/shared/api/types";
import { browserZone, zonesWith } from "@/shared/format/timeZones";
import { dashboardPath } from "@/shared/navigation/paths";
import { ButtonLink } from "@/shared/ui/Button";
import { Card } from "@/shared/ui/Card";
import { Select } from "@/shared/ui/Fields";
import { Loaded } from "@/shared/ui/Loaded";
import { Notice } from "@/shared/ui/Notice";
import { SettingsFrame } from "@/shared/ui/SettingsFrame";
import { ProfileEntries } from "./ProfileEntries";
import { assistantOverview, deleteEntry, profile, putEntry } from "./queries";

export default function ProfilePage() {
  const query = useQuery(profile);
  const poolId = useQuery(assistantOverview).data?.pool_id;
  return (
    <SettingsFrame>
      <Loaded what="Your profile" query={query}>
        {(entries) => (
          <>
            <ProfileEntries entries={entries.filter(({ key }) => key !== TIME_ZONE)} />
            <TimeZone entry={entries.find(({ key }) => key === TIME_ZONE)} />
          </>
        )}
      </Loaded>
      {poolId && (
        <Card
          title="Memories"
          description="Facts that you state, and receipts of what was sent or booked, are kept in a pool."
          action={
            <ButtonLink href={dashboardPath({ pool: poolId })}>
              <Database className="size-3.5 text-memory" /> Open the pool
            </ButtonLink>
          }
        />
      )}
    </SettingsFrame>
  );
}

function saveZone(chosen: string) {
  if (chosen) return putEntry(TIME_ZONE, { value: chosen });
  const value = browserZone();
  return value ? putEntry(TIME_ZONE, { value, source: "browser" }) : deleteEntry(TIME_ZONE);
}

function TimeZone({ entry }: { entry?: ProfileEntry }) {
  const save = useMutation({ mutationFn: saveZone, scope: { id: TIME_ZONE } });
  const chosen = entry && entry.source !== "browser" ? entry.value : "";
  return (
    <Card
      title="Time zone"
      description="What “tomorrow at 9” means to the assistant and its tools, and how Tasks shows deadlines."
    >
      <Select
        label="Zone"
        value={save.isPending ? save.variables : chosen}
        onChange={({ target }) => save.mutate(target.value)}
      >
        <option value="">This browser’s ({browserZone() ?? "UTC"})</option>
        {zonesWith(entry?.value).map((zone) => (
          <option key={zone} value={zone}>
            {zone.replaceAll("_", " ")}
          </option>
        ))}
      </Select>
      {save.error && <Notice tone="error">{save.error.message}</Notice>}
      {save.isSuccess && <Notice tone="success">The time zone is saved.</Notice>}
    </Card>
  );
}
