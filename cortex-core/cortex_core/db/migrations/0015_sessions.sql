-- Tokens that were signed out before they expired.
CREATE TABLE cortex.ended_sessions (
    fingerprint bytea PRIMARY KEY,
    expires_at timestamptz NOT NULL
);
CREATE INDEX ended_sessions_by_expiry ON cortex.ended_sessions (expires_at);
