CREATE TABLE cortex.mcp_servers (
    name text PRIMARY KEY,
    url text, -- For display. None for a command from the operator's file.
    command_hash text NOT NULL DEFAULT '', -- So that a change in that file is noticed.
    sealed_remote text, -- The whole address, and the headers.
    tools jsonb NOT NULL DEFAULT '[]', -- As the server last listed them.
    read_only text[] NOT NULL DEFAULT '{}', -- Those that an admin has said need no approval.
    problem text,
    listed_at timestamptz NOT NULL DEFAULT now()
);

-- Both belong to an org or to a person, and serve the canvases of that one alone.
CREATE TABLE cortex.http_secrets (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    user_id uuid REFERENCES cortex.users ON DELETE CASCADE,
    org_id uuid REFERENCES cortex.orgs ON DELETE CASCADE,
    name text NOT NULL,
    origin text NOT NULL, -- It is sent nowhere else.
    header text NOT NULL,
    sealed_value text NOT NULL,
    CHECK ((user_id IS NULL) <> (org_id IS NULL))
);
CREATE UNIQUE INDEX http_secrets_by_name ON cortex.http_secrets (coalesce(org_id, user_id), name);

CREATE TABLE cortex.http_preapprovals (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    user_id uuid REFERENCES cortex.users ON DELETE CASCADE,
    org_id uuid REFERENCES cortex.orgs ON DELETE CASCADE,
    method text NOT NULL,
    origin text NOT NULL,
    CHECK ((user_id IS NULL) <> (org_id IS NULL))
);
CREATE UNIQUE INDEX http_preapprovals_by_origin
    ON cortex.http_preapprovals (coalesce(org_id, user_id), origin, method);
