import { useQuery } from "@tanstack/react-query";
import { clsx } from "clsx";
import { useOrg } from "@/features/workspaces/queries";
import { useOrgId } from "@/features/workspaces/workspace";
import { me } from "@/shared/api/me";
import { startOfDay } from "@/shared/format/days";
import { browserZone } from "@/shared/format/timeZones";
import { useAddress } from "@/shared/navigation/address";
import { Options } from "@/shared/ui/Fields";
import { Loaded } from "@/shared/ui/Loaded";
import { EmptyState, Loading } from "@/shared/ui/Placeholders";
import { Segmented } from "@/shared/ui/Segmented";
import { Breakdown } from "./Breakdown";
import { Budgets } from "./Budgets";
import { DayChart } from "./DayChart";
import { daysOf, periodNamed, PERIODS } from "./periods";
import { Prices } from "./Prices";
import { usageOf } from "./queries";
import { UsageTotals } from "./UsageTotals";

export default function UsagePage() {
  const { data: user, isPending } = useQuery(me);
  return (
    <>
      <title>Usage · Cortex</title>
      <main tabIndex={-1} className="flex-1 overflow-y-auto outline-none [scrollbar-gutter:stable]">
        {isPending ? <Loading /> : <Usage isAdmin={user?.is_admin ?? false} />}
      </main>
    </>
  );
}

function Usage({ isAdmin }: { isAdmin: boolean }) {
  const { params, change } = useAddress();
  const orgId = useOrgId();
  const org = useOrg(orgId);
  const everyone = isAdmin && params.of === "everyone";
  const period = periodNamed(params.period);
  const days = daysOf(period);
  const query = {
    ...(everyone ? { everyone } : { org_id: orgId ?? "personal" }),
    since: startOfDay(days[0]),
    until: startOfDay(days.at(-1), 1),
    time_zone: browserZone(),
  };
  const byDay = useQuery(usageOf({ ...query, group_by: "day" }));
  const isUsed = Boolean(byDay.data?.items.length);
  const workspace = orgId ? (org?.name ?? "this org") : "your personal workspace";

  return (
    <div className="mx-auto grid max-w-300 grid-cols-1 gap-4 px-6 py-8 max-sm:px-4">
      <div className="flex flex-wrap items-center gap-2">
        <div className="min-w-0 flex-1 basis-72">
          <h1 className="text-2xl font-semibold tracking-tight">Usage</h1>
          <p className="text-muted">
            What models have cost {everyone ? "on this whole installation" : `in ${workspace}`}.
          </p>
        </div>
        {isAdmin && (
          <Segmented
            label="Whose usage"
            options={["workspace", "everyone"]}
            value={everyone ? "everyone" : "workspace"}
            onChange={(of) => change({ of: of === "everyone" ? of : null })}
          />
        )}
        <select
          aria-label="Period"
          className="control h-8 w-32 py-0"
          value={period}
          onChange={({ target }) => change({ period: target.value })}
        >
          <Options labels={PERIODS} />
        </select>
      </div>
      <div
        className={clsx(
          "grid grid-cols-1 items-start gap-4",
          !everyone && "lg:grid-cols-[minmax(0,1fr)_22rem] lg:grid-rows-[auto_1fr]",
        )}
      >
        <section
          aria-label="Totals"
          className="grid min-h-60 grid-cols-1 gap-5 rounded-xl border bg-card p-5 shadow-card"
        >
          <Loaded what="The usage" query={byDay}>
            {({ total, items }) =>
              isUsed ? (
                <>
                  <UsageTotals total={total} />
                  <DayChart days={days} rows={items} />
                </>
              ) : (
                <EmptyState title="Nothing used">
                  No model was called in this period. Run a canvas, or choose another period.
                </EmptyState>
              )
            }
          </Loaded>
        </section>
        {!everyone && (
          <div className="lg:row-span-2">
            <Budgets key={orgId} />
          </div>
        )}
        <div className="grid grid-cols-1 gap-4 empty:hidden md:grid-cols-2 md:*:content-start md:*:odd:last:col-span-2">
          {isUsed && !everyone && <Breakdown by="canvas" query={query} />}
          {isUsed && !everyone && <Breakdown by="subject" query={query} />}
          {isUsed && <Breakdown by="model" query={query} setsPrices={isAdmin} />}
          {isAdmin && <Prices />}
        </div>
      </div>
    </div>
  );
}
