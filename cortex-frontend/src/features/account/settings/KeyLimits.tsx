/** What an API key can reach: everything, one canvas, one pool, or MCP alone. */
import { useQuery } from "@tanstack/react-query";
import { allCanvases } from "@/features/drawing/saving/queries";
import { allPools } from "@/features/memory/pools/queries";
import { mayEdit } from "@/features/workspaces/roles";
import type { ApiKey } from "@/shared/api/types";
import { Select } from "@/shared/ui/Fields";

function useReachable() {
  const canvases = useQuery(allCanvases).data;
  const pools = useQuery({ ...allPools, refetchInterval: false }).data;
  return { canvases, pools };
}

/** Read its value with `limitFrom`. */
export function LimitField({ name }: { name: string }) {
  const { canvases, pools } = useReachable();
  const groups = [
    { label: "Only run this canvas", field: "canvas_id", things: canvases },
    { label: "Only use this pool", field: "pool_id", things: pools },
  ];
  return (
    <Select label="Access" name={name}>
      <option value="">Everything</option>
      {groups.map(({ label, field, things = [] }) => (
        <optgroup key={field} label={label}>
          {things.filter(mayEdit).map(({ id, name }) => (
            <option key={id} value={`${field} ${id}`}>
              {field === "pool_id" ? "Pool" : "Canvas"}: {name}
            </option>
          ))}
        </optgroup>
      ))}
    </Select>
  );
}

export function limitFrom(value: string): { canvas_id?: string; pool_id?: string } {
  const [field, id] = value.split(" ");
  return field ? { [field]: id } : {};
}

export function KeyLimit({ of: { canvas_id, pool_id, oauth_client_id } }: { of: ApiKey }) {
  const { canvases, pools } = useReachable();
  if (oauth_client_id) return "Only MCP, granted by OAuth";
  if (canvas_id) return `Only runs ${named("canvas", canvases, canvas_id)}`;
  if (pool_id) return `Only uses ${named("pool", pools, pool_id)}`;
  return "Full access";
}

function named(noun: string, things: { id: string; name: string }[] | undefined, id: string) {
  const thing = things?.find((thing) => thing.id === id);
  return thing ? `the ${noun} “${thing.name}”` : `one ${noun}`;
}
