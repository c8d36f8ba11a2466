import { Link } from "wouter";
import { remedyFor } from "@/shared/navigation/remedies";
import { Notice } from "./Notice";

/** Why a request failed, with a link to where that can be put right. */
export function ErrorNotice({ error }: { error: Error }) {
  const remedy = remedyFor(error);
  return (
    <Notice tone="error">
      {error.message}{" "}
      {remedy && (
        <Link href={remedy.href} className="text-link font-medium whitespace-nowrap">
          {remedy.label}
        </Link>
      )}
    </Notice>
  );
}
