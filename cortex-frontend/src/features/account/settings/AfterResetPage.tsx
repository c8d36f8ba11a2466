import { useQuery } from "@tanstack/react-query";
import { ButtonLink } from "@/shared/ui/Button";
import { Loaded } from "@/shared/ui/Loaded";
import { Doorway } from "../signIn/SignInFrame";
import { apiKeys } from "./queries";
import { SurvivingKeys } from "./RemainingKeys";

export default function AfterResetPage() {
  return (
    <Doorway title="Your password is changed" lead="You are signed out everywhere else.">
      <Loaded what="Your keys" query={useQuery(apiKeys)}>
        {(keys) => <SurvivingKeys keys={keys} />}
      </Loaded>
      <ButtonLink variant="primary" href="/" replace>
        Continue to Cortex
      </ButtonLink>
    </Doorway>
  );
}
