import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { PROFILE_PATH } from "@/shared/navigation/paths";
import { ownZone } from "./timeZone";

export function ZoneNote() {
  const zone = useQuery(ownZone).data;
  if (!zone) return null;
  return (
    <>
      Times are in{" "}
      <Link href={PROFILE_PATH} title="Change your time zone" className="text-link">
        {zone.replaceAll("_", " ")}
      </Link>
      .
    </>
  );
}
