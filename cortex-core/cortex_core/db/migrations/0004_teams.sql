-- To an org or to a personal canvas. One without an address is a link that anyone may use.
CREATE TABLE cortex.invitations (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    token_hash bytea NOT NULL UNIQUE,
    org_id uuid REFERENCES cortex.orgs ON DELETE CASCADE,
    canvas_id uuid REFERENCES cortex.canvases ON DELETE CASCADE,
    email text,
    role cortex.role NOT NULL CHECK (role <> 'owner'),
    invited_by uuid NOT NULL REFERENCES cortex.users ON DELETE CASCADE,
    created_at timestamptz NOT NULL DEFAULT now(),
    expires_at timestamptz,
    used boolean NOT NULL DEFAULT false,
    CHECK ((org_id IS NULL) <> (canvas_id IS NULL)),
    CHECK (email IS NOT NULL OR canvas_id IS NOT NULL)
);
CREATE INDEX invitations_by_org ON cortex.invitations (org_id);
CREATE INDEX invitations_by_canvas ON cortex.invitations (canvas_id);

-- Who has accepted an invitation to a canvas. Revoking the invitation ends their access.
CREATE TABLE cortex.shares (
    invitation_id uuid NOT NULL REFERENCES cortex.invitations ON DELETE CASCADE,
    user_id uuid NOT NULL REFERENCES cortex.users ON DELETE CASCADE,
    PRIMARY KEY (invitation_id, user_id)
);
CREATE INDEX shares_by_user ON cortex.shares (user_id);

-- These two views are the whole rule on who may reach a canvas or a pool, and as what.
CREATE VIEW cortex.canvas_access AS
SELECT id AS canvas_id, owner_id AS user_id, 'owner'::cortex.role AS role
FROM cortex.canvases WHERE owner_id IS NOT NULL
UNION ALL
SELECT canvas.id, user_id, role FROM cortex.canvases canvas JOIN cortex.members USING (org_id)
UNION ALL
SELECT canvas_id, user_id, max(role)
FROM cortex.shares JOIN cortex.invitations ON id = invitation_id GROUP BY canvas_id, user_id;

-- `owner_id` is whose memories they are: on a shared personal canvas, each person has their own.
CREATE VIEW cortex.pool_access AS
SELECT id, 'canvas' AS kind, name, org_id, coalesce(org_id, user_id) AS owner_id, review,
    created_at, user_id, role
FROM cortex.canvases JOIN cortex.canvas_access ON canvas_id = id
UNION ALL
SELECT id, 'named', name, org_id, owner_id, review, created_at, owner_id, 'owner'
FROM cortex.named_pools WHERE owner_id IS NOT NULL
UNION ALL
SELECT id, 'named', name, org_id, org_id, review, created_at, user_id, role
FROM cortex.named_pools JOIN cortex.members USING (org_id);

-- A run is the org's, or else its starter's for as long as they can reach its canvas and are in
-- every org whose pools it could read.
CREATE VIEW cortex.run_access AS
SELECT run.*, access.user_id AS viewer_id, role
FROM cortex.executions run JOIN cortex.canvas_access access USING (canvas_id)
WHERE run.for_org OR run.user_id = access.user_id AND NOT EXISTS (
    SELECT FROM jsonb_each(run.pools) AS reached(id, pool)
    JOIN cortex.orgs ON orgs.id = (pool ->> 'owner_id')::uuid
    WHERE NOT EXISTS (SELECT FROM cortex.members WHERE org_id = orgs.id AND user_id = run.user_id));

-- A fact that waits in its run's scratch pool for someone to let it into the pool named here.
CREATE TABLE cortex.proposals (
    memory_id uuid PRIMARY KEY,
    execution_id uuid NOT NULL REFERENCES cortex.executions ON DELETE CASCADE,
    pool_id uuid NOT NULL,
    agent_id text, -- Set when it is for that agent's private memory.
    created_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX proposals_by_pool ON cortex.proposals (pool_id, created_at DESC, memory_id DESC);
CREATE INDEX proposals_by_execution ON cortex.proposals (execution_id);

CREATE TABLE cortex.audit_log (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    org_id uuid NOT NULL REFERENCES cortex.orgs ON DELETE CASCADE,
    actor text NOT NULL,
    action text NOT NULL,
    detail text NOT NULL,
    at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX audit_log_by_org ON cortex.audit_log (org_id, at DESC, id DESC);

-- One row for each open canvas socket. A replica that dies leaves rows that go stale.
CREATE UNLOGGED TABLE cortex.presence (
    id uuid PRIMARY KEY,
    canvas_id uuid NOT NULL REFERENCES cortex.canvases ON DELETE CASCADE,
    user_id uuid NOT NULL REFERENCES cortex.users ON DELETE CASCADE,
    seen_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX presence_by_canvas ON cortex.presence (canvas_id);

CREATE TABLE cortex.api_keys (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    user_id uuid NOT NULL REFERENCES cortex.users ON DELETE CASCADE,
    name text NOT NULL,
    key_hash bytea NOT NULL UNIQUE,
    ending text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    last_used_at timestamptz
);
CREATE INDEX api_keys_by_user ON cortex.api_keys (user_id);

CREATE TABLE cortex.password_resets (
    token_hash bytea PRIMARY KEY,
    user_id uuid NOT NULL REFERENCES cortex.users ON DELETE CASCADE,
    expires_at timestamptz NOT NULL
);

-- Who a person is to an outside identity provider.
CREATE TABLE cortex.identities (
    issuer text NOT NULL,
    subject text NOT NULL,
    user_id uuid NOT NULL REFERENCES cortex.users ON DELETE CASCADE,
    PRIMARY KEY (issuer, subject)
);
CREATE INDEX identities_by_user ON cortex.identities (user_id);

CREATE UNLOGGED TABLE cortex.attempts (
    key text PRIMARY KEY,
    count integer NOT NULL,
    until timestamptz NOT NULL
);
CREATE INDEX attempts_by_end ON cortex.attempts (until);
