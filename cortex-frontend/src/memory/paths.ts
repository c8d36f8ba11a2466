import { withParams, type Params } from "@/shell/address";
import { privateTo, type Kept } from "./scopes";

export const dashboardPath = (params: Params) => withParams("/memory", params);

/** The dashboard's list of the place where a memory is kept. */
export const besideMemory = (memory: Kept, params: Params) =>
  dashboardPath({ pool: memory.pool_id, private: privateTo(memory), ...params });
