-- One table for the conversations of canvases and the assistant's threads, which have no canvas.
ALTER TABLE cortex.threads RENAME TO conversations;
ALTER TABLE cortex.conversations
    DROP CONSTRAINT threads_user_id_name_key,
    ALTER title SET DEFAULT '',
    ADD canvas_id uuid REFERENCES cortex.canvases ON DELETE CASCADE,
    ADD caller_id uuid, -- The key, webhook or chat that holds it. None is the person themselves.
    ADD subject text,
    ADD last_turn integer NOT NULL DEFAULT 0,
    ADD corrections text NOT NULL DEFAULT '', -- A hash of those that the summary has taken in.
    ADD digest bytea; -- Of its messages, for clients that send them all again instead of an id.
CREATE UNIQUE INDEX conversations_by_thread ON cortex.conversations (user_id, name)
    WHERE canvas_id IS NULL;
CREATE UNIQUE INDEX conversations_by_name
    ON cortex.conversations (canvas_id, coalesce(caller_id, user_id), name)
    WHERE canvas_id IS NOT NULL;
CREATE INDEX conversations_by_subject ON cortex.conversations (caller_id, subject, updated_at)
    WHERE caller_id IS NOT NULL;
CREATE INDEX conversations_by_digest ON cortex.conversations (digest) WHERE digest IS NOT NULL;

ALTER TABLE cortex.executions
    ADD caller_id uuid,
    ADD conversation_id text, -- As its caller named it.
    ADD conversation_key uuid REFERENCES cortex.conversations ON DELETE SET NULL,
    ADD turn integer; -- A retry keeps its turn's number.
CREATE INDEX executions_by_turn ON cortex.executions (conversation_key, turn)
    WHERE conversation_key IS NOT NULL;

-- Made again, to have the new columns.
DROP VIEW cortex.run_access;
CREATE VIEW cortex.run_access AS
SELECT run.*, access.user_id AS viewer_id, role
FROM cortex.executions run JOIN cortex.canvas_access access USING (canvas_id)
WHERE run.for_org OR run.user_id = access.user_id AND NOT EXISTS (
    SELECT FROM jsonb_each(run.pools) AS reached(id, pool)
    JOIN cortex.orgs ON orgs.id = (pool ->> 'owner_id')::uuid
    WHERE NOT EXISTS (SELECT FROM cortex.members WHERE org_id = orgs.id AND user_id = run.user_id));

-- A canvas's public chat. Its runs are started as its owner.
CREATE TABLE cortex.chats (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    canvas_id uuid NOT NULL UNIQUE REFERENCES cortex.canvases ON DELETE CASCADE,
    owner_id uuid NOT NULL REFERENCES cortex.users ON DELETE CASCADE,
    config jsonb NOT NULL,
    sealed_secret text -- With which a site signs its users' ids.
);

-- The key or the visitor that sent it, and that alone may use it.
ALTER TABLE cortex.attachments ADD sender_id uuid;
CREATE INDEX attachments_by_sender ON cortex.attachments (sender_id) WHERE sender_id IS NOT NULL;

ALTER TABLE cortex.memory_learning ADD metadata jsonb NOT NULL DEFAULT '{}'; -- For its facts.

-- Programs that have registered themselves to reach MCP through OAuth.
CREATE TABLE cortex.oauth_clients (
    id text PRIMARY KEY,
    sealed_details text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE cortex.oauth_codes (
    code_hash bytea PRIMARY KEY,
    details jsonb NOT NULL,
    expires_at timestamptz NOT NULL
);

-- A key with a canvas, a pool or an OAuth client reaches only that canvas, that pool, or MCP.
ALTER TABLE cortex.api_keys
    ADD canvas_id uuid REFERENCES cortex.canvases ON DELETE CASCADE,
    ADD pool_id uuid,
    ADD oauth_client_id text REFERENCES cortex.oauth_clients ON DELETE CASCADE,
    ADD refresh_hash bytea UNIQUE,
    ADD expires_at timestamptz;
