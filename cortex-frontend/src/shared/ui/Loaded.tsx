import type { ReactNode } from "react";
import { Failure, Loading } from "./Placeholders";

interface LoadedProps<Data> {
  /** Such as "The members". */
  what: string;
  query: { data?: Data; error: Error | null; refetch: () => unknown };
  children: (data: Data) => ReactNode;
}

/** A query's data, or else that it is on its way or has failed. */
export function Loaded<Data>({
  what,
  query: { data, error, refetch },
  children,
}: LoadedProps<Data>) {
  if (data !== undefined) return children(data);
  if (error) return <Failure title={`${what} didn’t load`} error={error} retry={refetch} />;
  return <Loading />;
}
