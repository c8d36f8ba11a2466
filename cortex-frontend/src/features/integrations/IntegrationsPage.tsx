import { useQuery } from "@tanstack/react-query";
import { me } from "@/shared/api/me";
import { Card } from "@/shared/ui/Card";
import { Loaded } from "@/shared/ui/Loaded";
import { SettingsFrame } from "@/shared/ui/SettingsFrame";
import { HttpSettings } from "./HttpSettings";
import { McpServers } from "./McpServers";

export default function IntegrationsPage() {
  return (
    <SettingsFrame>
      <HttpSettings manages />
      <Loaded what="Your account" query={useQuery(me)}>
        {({ is_admin }) =>
          is_admin ? (
            <McpServers />
          ) : (
            <Card
              title="MCP servers"
              description="An admin of this installation adds these. Their tools then appear in tool nodes and agents."
            />
          )
        }
      </Loaded>
    </SettingsFrame>
  );
}
