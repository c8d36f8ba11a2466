export const INTEGRATIONS_PATH = "/settings/integrations";
