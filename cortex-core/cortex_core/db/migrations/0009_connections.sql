-- Each person's Google account. Tokens are sealed with the encryption key.
CREATE TABLE cortex.google_connections (
    user_id uuid PRIMARY KEY REFERENCES cortex.users ON DELETE CASCADE,
    id uuid NOT NULL, -- New at each connecting, so that a late refresh cannot touch its successor.
    email text,
    granted text[] NOT NULL,
    access_token text NOT NULL,
    refresh_token text,
    expires_at timestamptz NOT NULL,
    broken boolean NOT NULL DEFAULT false -- Google has refused it, so the person must reconnect.
);

-- People who are away at Google's consent page.
CREATE TABLE cortex.google_flows (
    state_hash bytea PRIMARY KEY,
    user_id uuid NOT NULL REFERENCES cortex.users ON DELETE CASCADE,
    verifier text NOT NULL, -- Sealed.
    expires_at timestamptz NOT NULL
);
CREATE INDEX google_flows_by_user ON cortex.google_flows (user_id);
