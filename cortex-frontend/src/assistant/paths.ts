export const ASSISTANT_PATH = "/assistant";
export const TASKS_PATH = "/tasks";
export const ACTIONS_PATH = "/actions";
export const PROFILE_PATH = "/settings/profile";
/** Google knows this one, and sends people back to it. */
export const GOOGLE_PATH = "/settings/google";

export const threadPath = (id: string) => `${ASSISTANT_PATH}/${encodeURIComponent(id)}`;
