import { useQuery } from "@tanstack/react-query";
import { Cpu } from "lucide-react";
import { Link } from "wouter";
import { describeModel, providerStatus } from "./status";

export function ModelLink() {
  const { data: status } = useQuery(providerStatus);
  if (!status) return null;
  return (
    <Link
      href="/settings"
      title="The model of agents that name no other"
      className="-mx-1 flex h-8 items-center gap-1.5 rounded-lg px-2 text-sm text-muted hover:bg-wash hover:text-text max-xl:hidden"
    >
      <Cpu className="size-3.5" />
      <span className="max-w-48 truncate">{describeModel(status)}</span>
    </Link>
  );
}
