import { FlaskConical } from "lucide-react";
import { Tag } from "@/shared/ui/Tag";

export const ABOUT_TRIALS = "A trial reads the pools, but saves nothing to them and sends nothing.";

export function TrialTag() {
  return (
    <Tag icon={FlaskConical} title={ABOUT_TRIALS}>
      Trial
    </Tag>
  );
}
