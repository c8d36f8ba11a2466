/** The server puts these into links, and identity providers know the last. */
export const JOIN_PATH = "/join";
export const RESET_PATH = "/reset";
export const SETUP_PATH = "/setup";
export const SSO_PATH = "/sso";

export const ACCOUNT_PATH = "/settings/account";
export const AFTER_RESET_PATH = "/reset/keys";
