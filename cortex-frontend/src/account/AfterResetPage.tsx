import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { Doorway } from "@/auth/Doorway";
import { buttonStyle } from "@/ui/Button";
import { Loaded } from "@/ui/Loaded";
import { apiKeys } from "./queries";
import { SurvivingKeys } from "./SurvivingKeys";

export default function AfterResetPage() {
  return (
    <Doorway title="Your password is changed" lead="You are signed out everywhere else.">
      <Loaded what="Your keys" query={useQuery(apiKeys)}>
        {(keys) => <SurvivingKeys keys={keys} />}
      </Loaded>
      <Link href="/" replace className={buttonStyle("primary")}>
        Continue to Cortex
      </Link>
    </Doorway>
  );
}
