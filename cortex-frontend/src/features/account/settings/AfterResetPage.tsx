import { useQuery } from "@tanstack/react-query";
import { ButtonLink } from "@/shared/ui/Button";
import { Loaded } from "@/shared/ui/Loaded";
import { SignInFrame } from "../signIn/SignInFrame";
import { apiKeys } from "./queries";
import { RemainingKeys } from "./RemainingKeys";

export default function AfterResetPage() {
  return (
    <SignInFrame title="Your password is changed" lead="You are signed out everywhere else.">
      <Loaded what="Your keys" query={useQuery(apiKeys)}>
        {(keys) => <RemainingKeys keys={keys} />}
      </Loaded>
      <ButtonLink variant="primary" href="/" replace>
        Continue to Cortex
      </ButtonLink>
    </SignInFrame>
  );
}
