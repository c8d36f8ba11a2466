-- Generated from the migrations by scripts/generate. Do not edit.

BEGIN;

-- Supabase has a schema for extensions, and serves whatever is in `public` over HTTP.
SELECT set_config('search_path', 'extensions, public, cortex', true);
CREATE SCHEMA IF NOT EXISTS cortex;
CREATE EXTENSION IF NOT EXISTS vector;

-- Hosts differ in where they install pgvector.
SELECT set_config('search_path', extnamespace::regnamespace::text, true)
FROM pg_extension WHERE extname = 'vector';

CREATE TABLE IF NOT EXISTS cortex.migrations (
    name text PRIMARY KEY,
    applied_at timestamptz NOT NULL DEFAULT now()
);

-- 0001_workspace

CREATE TABLE cortex.users (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    email text NOT NULL UNIQUE,
    name text,
    password_hash text, -- None for those who sign in elsewhere.
    epoch integer NOT NULL DEFAULT 0, -- Raised to end every session.
    deleted boolean NOT NULL DEFAULT false,
    is_admin boolean NOT NULL,
    toured boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TYPE cortex.role AS ENUM ('viewer', 'editor', 'admin', 'owner');

CREATE TABLE cortex.orgs (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    name text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE cortex.members (
    org_id uuid NOT NULL REFERENCES cortex.orgs ON DELETE CASCADE,
    user_id uuid NOT NULL REFERENCES cortex.users ON DELETE CASCADE,
    role cortex.role NOT NULL,
    joined_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (org_id, user_id)
);
CREATE INDEX members_by_user ON cortex.members (user_id);

CREATE TABLE cortex.canvases (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    owner_id uuid REFERENCES cortex.users ON DELETE CASCADE,
    org_id uuid REFERENCES cortex.orgs ON DELETE CASCADE,
    name text NOT NULL,
    review boolean NOT NULL DEFAULT false, -- Its pool holds what agents write as proposals.
    graph jsonb NOT NULL,
    revision integer NOT NULL DEFAULT 1,
    created_at timestamptz NOT NULL DEFAULT now(),
    updated_at timestamptz NOT NULL DEFAULT now(),
    CHECK ((owner_id IS NULL) <> (org_id IS NULL))
);
CREATE INDEX canvases_by_org ON cortex.canvases (org_id);
CREATE INDEX canvases_by_owner ON cortex.canvases (owner_id, created_at DESC, id DESC);

-- Every recent revision, which a save from an older one is merged against, and some earlier ones.
CREATE TABLE cortex.canvas_versions (
    canvas_id uuid NOT NULL REFERENCES cortex.canvases ON DELETE CASCADE,
    revision integer NOT NULL,
    name text NOT NULL,
    graph jsonb NOT NULL,
    saved_by uuid REFERENCES cortex.users ON DELETE SET NULL,
    saved_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (canvas_id, revision)
);

CREATE TABLE cortex.attachments (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    owner_id uuid NOT NULL REFERENCES cortex.users ON DELETE CASCADE,
    name text NOT NULL,
    org_ids uuid[] NOT NULL DEFAULT '{}', -- The orgs on whose canvases its owner has used it.
    kind text NOT NULL CHECK (kind IN ('text', 'image')),
    size integer NOT NULL, -- Of the file as it was uploaded, like `digest`.
    digest text NOT NULL,
    characters integer NOT NULL,
    files integer NOT NULL,
    left_out text[] NOT NULL,
    preview text NOT NULL,
    documents jsonb NOT NULL, -- The text that was read from it, for each file in a zip.
    image_url text, -- A data: URL, at the size that models take.
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX attachments_by_owner ON cortex.attachments (owner_id);

-- Pools that several canvases can use. A canvas's own pool needs no row: it has the canvas's id.
CREATE TABLE cortex.named_pools (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    owner_id uuid REFERENCES cortex.users ON DELETE CASCADE,
    org_id uuid REFERENCES cortex.orgs ON DELETE CASCADE,
    name text NOT NULL,
    review boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL DEFAULT now(),
    CHECK ((owner_id IS NULL) <> (org_id IS NULL))
);
CREATE INDEX named_pools_by_org ON cortex.named_pools (org_id);
CREATE INDEX named_pools_by_owner ON cortex.named_pools (owner_id, created_at DESC, id DESC);

-- The provider chosen on the settings page. It has one row at most.
CREATE TABLE cortex.provider (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    kind text NOT NULL CHECK (kind IN ('groq', 'compatible', 'local')),
    base_url text,
    sealed_key text,
    model text,
    memory_model text,
    vision_model text
);

INSERT INTO cortex.migrations (name) VALUES ('0001_workspace');

-- 0002_executions

-- One run for each file or row, a few at a time.
CREATE TABLE cortex.batches (
    id uuid PRIMARY KEY,
    canvas_id uuid NOT NULL REFERENCES cortex.canvases ON DELETE CASCADE,
    user_id uuid NOT NULL REFERENCES cortex.users ON DELETE CASCADE,
    name text NOT NULL,
    concurrency integer NOT NULL,
    for_org boolean NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX batches_by_canvas ON cortex.batches (canvas_id, created_at DESC, id DESC);

CREATE TABLE cortex.executions (
    id uuid PRIMARY KEY,
    canvas_id uuid NOT NULL REFERENCES cortex.canvases ON DELETE CASCADE,
    user_id uuid NOT NULL REFERENCES cortex.users ON DELETE CASCADE,
    graph jsonb NOT NULL, -- A copy: editing the canvas changes no run.
    pipelines jsonb NOT NULL DEFAULT '{}', -- Copies of its sub-pipelines, by canvas id.
    input text NOT NULL,
    subject text,
    shared_memory boolean NOT NULL,
    pools jsonb NOT NULL DEFAULT '{}', -- Those its graphs can reach, by id, each with its owner.
    for_org boolean NOT NULL DEFAULT false, -- Otherwise it is its starter's alone.
    attachment_ids uuid[] NOT NULL DEFAULT '{}',
    retry_of uuid,
    comparison_id uuid, -- Shared by the two runs of a comparison, which write to no real pool.
    batch_id uuid REFERENCES cortex.batches ON DELETE CASCADE,
    batch_row integer,
    label text, -- The file or row that it stands for in its batch.
    idempotency_key text,
    request_hash bytea,
    status text NOT NULL DEFAULT 'queued'
        CHECK (status IN ('queued', 'running', 'waiting', 'completed', 'failed', 'cancelled')),
    output text,
    error text,
    summary jsonb,
    -- The one DBOS workflow that may claim the run. None while it waits for people or its turn.
    workflow_id text,
    attempt integer NOT NULL DEFAULT 0, -- Raised by each claim. Older attempts commit nothing.
    revivals integer NOT NULL DEFAULT 0,
    last_seq integer NOT NULL DEFAULT 0,
    last_batch uuid, -- Makes a retried commit harmless.
    created_at timestamptz NOT NULL DEFAULT now(),
    started_at timestamptz,
    ended_at timestamptz,
    CHECK ((ended_at IS NULL) = (status IN ('queued', 'running', 'waiting')))
);
CREATE UNIQUE INDEX executions_by_key ON cortex.executions (user_id, idempotency_key)
    WHERE idempotency_key IS NOT NULL;
CREATE INDEX executions_by_canvas ON cortex.executions (canvas_id, created_at DESC, id DESC);
CREATE INDEX executions_by_date ON cortex.executions (created_at DESC, id DESC);
CREATE INDEX executions_by_comparison ON cortex.executions (comparison_id)
    WHERE comparison_id IS NOT NULL;
CREATE INDEX executions_by_batch ON cortex.executions (batch_id, batch_row, created_at DESC)
    WHERE batch_id IS NOT NULL;
CREATE UNIQUE INDEX executions_one_live_per_row ON cortex.executions (batch_id, batch_row)
    WHERE batch_id IS NOT NULL AND ended_at IS NULL;
CREATE INDEX executions_by_attachment ON cortex.executions USING gin (attachment_ids)
    WHERE attachment_ids <> '{}';
CREATE INDEX executions_by_subject ON cortex.executions (subject)
    WHERE subject IS NOT NULL;
CREATE INDEX executions_unfinished ON cortex.executions (created_at) WHERE ended_at IS NULL;

-- Memories and conflicts appear here without their text, so that erasing one leaves no copy.
CREATE TABLE cortex.events (
    execution_id uuid NOT NULL REFERENCES cortex.executions ON DELETE CASCADE,
    seq integer NOT NULL,
    body jsonb NOT NULL,
    PRIMARY KEY (execution_id, seq)
);

CREATE TABLE cortex.checkpoints (
    execution_id uuid NOT NULL REFERENCES cortex.executions ON DELETE CASCADE,
    path text NOT NULL,
    place bigint GENERATED ALWAYS AS IDENTITY, -- The order in which steps ended.
    body jsonb NOT NULL,
    PRIMARY KEY (execution_id, path)
);

CREATE TABLE cortex.approvals (
    id uuid PRIMARY KEY,
    execution_id uuid NOT NULL REFERENCES cortex.executions ON DELETE CASCADE,
    path text NOT NULL,
    node_id text NOT NULL,
    name text NOT NULL,
    message text NOT NULL,
    tool text,
    arguments jsonb NOT NULL, -- As asked for, and after an edit as approved.
    status text NOT NULL DEFAULT 'pending' CHECK (status IN ('pending', 'approved', 'rejected')),
    edited boolean NOT NULL DEFAULT false,
    decided_by text,
    decided_at timestamptz,
    created_at timestamptz NOT NULL,
    UNIQUE (execution_id, path)
);
CREATE INDEX approvals_pending ON cortex.approvals (created_at DESC, id DESC)
    WHERE status = 'pending';

INSERT INTO cortex.migrations (name) VALUES ('0002_executions');

-- 0003_memory

-- The model that makes the vectors below. It has one row at most.
CREATE TABLE cortex.memory_embedder (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    model text NOT NULL,
    ready boolean NOT NULL -- False while some memories may still have another model's vector.
);

-- Whoever changes a scope first locks its row here and raises `version`. A search cache catches
-- up by reading the memories changed since the version it holds. That cannot show it a deleted
-- row, so a deletion must bring a new `generation`.
CREATE TABLE cortex.memory_scopes (
    key text PRIMARY KEY,
    owner_id uuid NOT NULL,
    pool_id uuid NOT NULL,
    generation uuid NOT NULL DEFAULT gen_random_uuid(),
    version bigint NOT NULL DEFAULT 1,
    newest_wins boolean NOT NULL DEFAULT false -- Set on a pool, and holds for its agents too.
);
CREATE INDEX memory_scopes_by_owner ON cortex.memory_scopes (owner_id);
CREATE INDEX memory_scopes_by_pool ON cortex.memory_scopes (pool_id, owner_id);

-- There is no HNSW index: it filters after searching, and so misses a small pool in a large store.
CREATE TABLE cortex.memories (
    id uuid PRIMARY KEY,
    scope text NOT NULL REFERENCES cortex.memory_scopes ON DELETE CASCADE,
    subject text CHECK (subject <> ''),
    text text NOT NULL CHECK (text <> ''),
    fingerprint bytea NOT NULL, -- Equal for texts that differ only in case and spacing.
    category text NOT NULL,
    status text NOT NULL DEFAULT 'active' CHECK (status IN ('active', 'superseded', 'retired')),
    version integer NOT NULL DEFAULT 1,
    successor_id uuid REFERENCES cortex.memories ON DELETE SET NULL, -- What took its place.
    -- Set on another wording of the same fact, which stays because events may name it.
    folded_into uuid REFERENCES cortex.memories ON DELETE CASCADE,
    pool_derived boolean NOT NULL, -- True while that holds for all of its sources.
    created_at timestamptz NOT NULL, -- The fact's date, which may be before its arrival.
    confirmed_at timestamptz, -- When a person last reworded, merged or restored it.
    changed_in bigint NOT NULL, -- The scope's version at the last change.
    vector vector NOT NULL,
    embedded_by text NOT NULL,
    CHECK (folded_into IS NULL OR status <> 'active')
);
CREATE INDEX memories_by_date ON cortex.memories (scope, status, created_at DESC, id DESC);
CREATE INDEX memories_by_subject ON cortex.memories (scope, subject);
CREATE INDEX memories_by_change ON cortex.memories (scope, changed_in);
CREATE INDEX memories_by_fingerprint ON cortex.memories (scope, fingerprint);
CREATE INDEX memories_by_fold ON cortex.memories (folded_into) WHERE folded_into IS NOT NULL;
CREATE INDEX memories_by_successor ON cortex.memories (successor_id) WHERE successor_id IS NOT NULL;

CREATE TABLE cortex.memory_history (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    memory_id uuid NOT NULL REFERENCES cortex.memories ON DELETE CASCADE,
    event text NOT NULL,
    version integer NOT NULL,
    text text, -- Set by the event that gave this version its text.
    person text,
    execution_id uuid,
    at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX memory_history_by_memory ON cortex.memory_history (memory_id, version);

CREATE TABLE cortex.memory_sources (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    memory_id uuid NOT NULL REFERENCES cortex.memories ON DELETE CASCADE,
    writer text NOT NULL, -- The same for one node of one run, one person, or one file.
    kind text NOT NULL,
    name text NOT NULL,
    execution_id uuid,
    node_id text,
    user_id uuid,
    pool_derived boolean NOT NULL, -- From the output of an agent that had seen a pool.
    stated_at timestamptz NOT NULL,
    inherited boolean NOT NULL DEFAULT false, -- Copied by a fold or a merge.
    withdrawn boolean NOT NULL DEFAULT false, -- Its run was undone.
    UNIQUE (memory_id, writer)
);
CREATE INDEX memory_sources_by_execution ON cortex.memory_sources (execution_id);

CREATE TABLE cortex.memory_reads (
    memory_id uuid NOT NULL REFERENCES cortex.memories ON DELETE CASCADE,
    execution_id uuid NOT NULL,
    node_id text NOT NULL,
    name text NOT NULL,
    version integer NOT NULL,
    at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (memory_id, execution_id, node_id, version)
);
CREATE INDEX memory_reads_by_execution ON cortex.memory_reads (execution_id);

-- What each exchange did, so that a replay can report it without doing it again.
CREATE TABLE cortex.memory_receipts (
    scope text NOT NULL REFERENCES cortex.memory_scopes ON DELETE CASCADE,
    key text NOT NULL,
    subject text,
    execution_id uuid,
    added uuid[] NOT NULL,
    repeated uuid[] NOT NULL,
    failures text[] NOT NULL,
    PRIMARY KEY (scope, key)
);

-- Pairs waiting for the judge. A claim only moves `due_at`, so a dead judge's pairs come due again.
CREATE TABLE cortex.memory_checks (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    scope text NOT NULL,
    subject text, -- That of the memory whose arrival queued the pair.
    a_id uuid NOT NULL REFERENCES cortex.memories ON DELETE CASCADE, -- The older fact.
    a_version integer NOT NULL,
    b_id uuid NOT NULL REFERENCES cortex.memories ON DELETE CASCADE,
    b_version integer NOT NULL,
    similarity real NOT NULL,
    execution_id uuid,
    background boolean NOT NULL DEFAULT false, -- From the backlog: any other pair goes first.
    attempts integer NOT NULL DEFAULT 0,
    due_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX memory_checks_by_due ON cortex.memory_checks (background, due_at, id);
CREATE INDEX memory_checks_by_scope ON cortex.memory_checks (scope, id);
CREATE INDEX memory_checks_by_a ON cortex.memory_checks (a_id);
CREATE INDEX memory_checks_by_b ON cortex.memory_checks (b_id);
CREATE INDEX memory_checks_by_execution ON cortex.memory_checks (execution_id);

-- Memories that came in bulk, and whose neighbours are looked for when the judge has time.
CREATE TABLE cortex.memory_backlog (
    memory_id uuid PRIMARY KEY REFERENCES cortex.memories ON DELETE CASCADE,
    scope text NOT NULL,
    place bigint GENERATED ALWAYS AS IDENTITY
);
CREATE INDEX memory_backlog_by_scope ON cortex.memory_backlog (scope, place);

-- A memory that adds nothing to another one, as the conflict check found them.
CREATE TABLE cortex.memory_overlaps (
    memory_id uuid NOT NULL REFERENCES cortex.memories ON DELETE CASCADE,
    fuller_id uuid NOT NULL REFERENCES cortex.memories ON DELETE CASCADE,
    PRIMARY KEY (memory_id, fuller_id)
);
CREATE INDEX memory_overlaps_by_fuller ON cortex.memory_overlaps (fuller_id);

-- What an imported file called a memory. A file's ids mean nothing outside the scope it went into.
CREATE TABLE cortex.memory_aliases (
    scope text NOT NULL,
    alias uuid NOT NULL,
    memory_id uuid NOT NULL REFERENCES cortex.memories ON DELETE CASCADE,
    checked_in uuid, -- The pool in which it had already been checked for conflicts.
    PRIMARY KEY (scope, alias)
);
CREATE INDEX memory_aliases_by_memory ON cortex.memory_aliases (memory_id);

-- An update is kept as a conflict that was settled as it arose, so that it can be shown and undone.
CREATE TABLE cortex.memory_conflicts (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    scope text NOT NULL,
    kind text NOT NULL CHECK (kind IN ('contradiction', 'update')),
    a_id uuid NOT NULL REFERENCES cortex.memories ON DELETE CASCADE, -- The older fact.
    a_version integer NOT NULL,
    b_id uuid NOT NULL REFERENCES cortex.memories ON DELETE CASCADE,
    b_version integer NOT NULL,
    a_fingerprint bytea NOT NULL, -- A dismissal holds for these wordings, in whichever memories.
    b_fingerprint bytea NOT NULL,
    similarity real NOT NULL,
    reason text NOT NULL,
    execution_id uuid,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    resolution text, -- Null while open.
    resolved_at timestamptz,
    resolved_by text,
    kept_id uuid REFERENCES cortex.memories ON DELETE SET NULL, -- The winner, or the merged fact.
    UNIQUE (a_id, b_id, a_version, b_version),
    CHECK ((resolution IS NULL) = (resolved_at IS NULL))
);
CREATE INDEX memory_conflicts_open ON cortex.memory_conflicts (scope, created_at DESC, id DESC)
    WHERE resolution IS NULL;
CREATE INDEX memory_conflicts_resolved ON cortex.memory_conflicts (scope, resolved_at DESC, id DESC)
    WHERE resolution IS NOT NULL;
CREATE INDEX memory_conflicts_dismissed ON cortex.memory_conflicts (scope, a_fingerprint)
    WHERE resolution = 'dismiss';
CREATE INDEX memory_conflicts_by_kept ON cortex.memory_conflicts (kept_id)
    WHERE kept_id IS NOT NULL;
CREATE INDEX memory_conflicts_by_b ON cortex.memory_conflicts (b_id);
CREATE INDEX memory_conflicts_by_execution ON cortex.memory_conflicts (execution_id);

INSERT INTO cortex.migrations (name) VALUES ('0003_memory');

-- 0004_teams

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

INSERT INTO cortex.migrations (name) VALUES ('0004_teams');

-- 0005_tools

-- Every call of a tool. An outside write is entered before it is made, which is how a recovered or
-- retried run knows not to make it again.
CREATE TABLE cortex.tool_calls (
    id uuid PRIMARY KEY,
    execution_id uuid NOT NULL REFERENCES cortex.executions ON DELETE CASCADE,
    user_id uuid NOT NULL REFERENCES cortex.users ON DELETE CASCADE,
    path text NOT NULL,
    tool text NOT NULL,
    effect text NOT NULL,
    asked text NOT NULL, -- A hash of the arguments before anyone edited them.
    arguments jsonb NOT NULL,
    status text NOT NULL CHECK (status IN ('started', 'done', 'failed', 'unknown', 'rejected')),
    notes jsonb NOT NULL DEFAULT '{}', -- The tool's own, on how far it got.
    receipt jsonb,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    ended_at timestamptz
);
CREATE INDEX tool_calls_by_execution ON cortex.tool_calls (execution_id);
CREATE INDEX tool_calls_by_user ON cortex.tool_calls (user_id, created_at DESC, id DESC);

ALTER TABLE cortex.approvals
    ADD fields jsonb NOT NULL DEFAULT '[]',
    ADD assumptions jsonb NOT NULL DEFAULT '[]',
    DROP CONSTRAINT approvals_status_check,
    ADD CHECK (status IN ('pending', 'approved', 'rejected', 'revised'));

ALTER TABLE cortex.executions
    ADD consent jsonb, -- What its starter must allow before it begins.
    ADD conversation jsonb; -- For an assistant's turn: what was said before.

-- Each person's latest save of a canvas. Versions are thinned out, so they cannot tell.
CREATE TABLE cortex.canvas_editors (
    canvas_id uuid NOT NULL REFERENCES cortex.canvases ON DELETE CASCADE,
    user_id uuid NOT NULL REFERENCES cortex.users ON DELETE CASCADE,
    revision integer NOT NULL,
    PRIMARY KEY (canvas_id, user_id)
);
INSERT INTO cortex.canvas_editors
SELECT canvas_id, saved_by, max(revision) FROM cortex.canvas_versions
WHERE saved_by IS NOT NULL GROUP BY canvas_id, saved_by;

-- Up to this revision, other people's edits of the canvas may use this person's accounts and pools.
CREATE TABLE cortex.consents (
    canvas_id uuid NOT NULL REFERENCES cortex.canvases ON DELETE CASCADE,
    user_id uuid NOT NULL REFERENCES cortex.users ON DELETE CASCADE,
    revision integer NOT NULL,
    PRIMARY KEY (canvas_id, user_id)
);

CREATE TABLE cortex.profile_entries (
    user_id uuid NOT NULL REFERENCES cortex.users ON DELETE CASCADE,
    key text NOT NULL,
    value text NOT NULL,
    confidence double precision NOT NULL CHECK (confidence BETWEEN 0 AND 1),
    source text NOT NULL,
    updated_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (user_id, key)
);

INSERT INTO cortex.migrations (name) VALUES ('0005_tools');

-- 0006_assistant

-- An assistant's runs stand on a canvas that nobody can open.
ALTER TABLE cortex.canvases ADD hidden boolean NOT NULL DEFAULT false;
CREATE UNIQUE INDEX canvases_one_hidden ON cortex.canvases (owner_id) WHERE hidden;
CREATE INDEX executions_by_retried ON cortex.executions (retry_of) WHERE retry_of IS NOT NULL;

CREATE OR REPLACE VIEW cortex.pool_access AS
SELECT id, 'canvas' AS kind, name, org_id, coalesce(org_id, user_id) AS owner_id, review,
    created_at, user_id, role
FROM cortex.canvases JOIN cortex.canvas_access ON canvas_id = id WHERE NOT hidden
UNION ALL
SELECT id, 'named', name, org_id, owner_id, review, created_at, owner_id, 'owner'
FROM cortex.named_pools WHERE owner_id IS NOT NULL
UNION ALL
SELECT id, 'named', name, org_id, org_id, review, created_at, user_id, role
FROM cortex.named_pools JOIN cortex.members USING (org_id);

CREATE TABLE cortex.assistants (
    user_id uuid PRIMARY KEY REFERENCES cortex.users ON DELETE CASCADE,
    canvas_id uuid NOT NULL REFERENCES cortex.canvases ON DELETE CASCADE,
    pool_id uuid NOT NULL REFERENCES cortex.named_pools ON DELETE CASCADE
);

CREATE TABLE cortex.threads (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    user_id uuid NOT NULL REFERENCES cortex.users ON DELETE CASCADE,
    name text NOT NULL, -- The id that its owner chose for it.
    title text NOT NULL,
    summary text NOT NULL DEFAULT '', -- Of its turns up to `summarized`.
    summarized bigint NOT NULL DEFAULT 0,
    updated_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    UNIQUE (user_id, name)
);
CREATE INDEX threads_by_date ON cortex.threads (user_id, updated_at DESC, id DESC);

CREATE TABLE cortex.turns (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    thread_id uuid NOT NULL REFERENCES cortex.threads ON DELETE CASCADE,
    text text, -- None when the assistant speaks unasked, as after a button was pressed.
    reply text, -- None until its run has ended or waits for a decision.
    asking text NOT NULL DEFAULT '', -- The end of the reply, which describes pending actions.
    execution_id uuid, -- Turns that decide an action share the run that asked.
    plan jsonb,
    outcomes jsonb NOT NULL DEFAULT '{}', -- Of its plan's steps.
    routing jsonb,
    reported text[] NOT NULL DEFAULT '{}', -- The steps of the run that its reply tells of.
    approval_ids uuid[] NOT NULL DEFAULT '{}', -- Those that its reply asks about.
    open boolean NOT NULL DEFAULT false, -- Its run may have more to tell.
    created_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX turns_by_thread ON cortex.turns (thread_id, id);
CREATE INDEX turns_by_execution ON cortex.turns (execution_id);

CREATE TABLE cortex.projects (
    id uuid PRIMARY KEY,
    user_id uuid NOT NULL REFERENCES cortex.users ON DELETE CASCADE,
    name text NOT NULL,
    description text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX projects_by_user ON cortex.projects (user_id, created_at DESC, id DESC);

CREATE TABLE cortex.tasks (
    id uuid PRIMARY KEY,
    user_id uuid NOT NULL REFERENCES cortex.users ON DELETE CASCADE,
    project_id uuid REFERENCES cortex.projects ON DELETE SET NULL,
    title text NOT NULL,
    description text NOT NULL,
    status text NOT NULL CHECK (status IN ('todo', 'in_progress', 'done')),
    priority text NOT NULL CHECK (priority IN ('low', 'medium', 'high', 'urgent')),
    due_on date, -- A whole day, which is the same day in every time zone.
    due_at timestamptz,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    updated_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    CHECK (due_on IS NULL OR due_at IS NULL)
);
CREATE INDEX tasks_by_user ON cortex.tasks (user_id, created_at DESC, id DESC);
CREATE INDEX tasks_by_project ON cortex.tasks (project_id);

INSERT INTO cortex.migrations (name) VALUES ('0006_assistant');

-- 0007_operations

-- A worker is alive for as long as it has a row here. Others delete a row that has gone stale.
CREATE TABLE cortex.workers (
    id text PRIMARY KEY, -- Its executor id in DBOS.
    seen_at timestamptz NOT NULL DEFAULT now()
);

-- One row. Whichever worker moves it forward does the pruning.
CREATE TABLE cortex.pruning (due_at timestamptz NOT NULL);
INSERT INTO cortex.pruning VALUES ('-infinity');

ALTER TABLE cortex.executions ADD tokens_pruned boolean NOT NULL DEFAULT false;
CREATE INDEX executions_with_tokens ON cortex.executions (ended_at)
    WHERE ended_at IS NOT NULL AND NOT tokens_pruned;
CREATE INDEX executions_unfinished_by_user ON cortex.executions (user_id) WHERE ended_at IS NULL;

INSERT INTO cortex.migrations (name) VALUES ('0007_operations');

-- 0008_hosting

-- A role that may not use a schema reaches nothing in it, whatever is granted on its tables, now
-- or later. The named roles are those of Supabase's data API, and default privileges may favour them.
CREATE SCHEMA IF NOT EXISTS dbos;
REVOKE ALL ON SCHEMA cortex, dbos FROM PUBLIC;

DO $$
DECLARE
    outsider name;
BEGIN
    FOR outsider IN
        SELECT rolname FROM pg_roles
        WHERE rolname IN ('anon', 'anonymous', 'authenticated', 'service_role')
            AND rolname <> current_user
    LOOP
        EXECUTE format('REVOKE ALL ON SCHEMA cortex, dbos FROM %I', outsider);
    END LOOP;
END
$$;

INSERT INTO cortex.migrations (name) VALUES ('0008_hosting');

-- 0009_connections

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

INSERT INTO cortex.migrations (name) VALUES ('0009_connections');

-- 0010_triggers

-- The drawing that a canvas's triggers run. Editing the canvas, or a sub-pipeline, leaves it alone.
CREATE TABLE cortex.publications (
    canvas_id uuid PRIMARY KEY REFERENCES cortex.canvases ON DELETE CASCADE,
    revision integer NOT NULL,
    graph jsonb NOT NULL,
    pipelines jsonb NOT NULL,
    edits jsonb NOT NULL, -- Who had edited what by then, for asking the triggers' owners' consent.
    published_by text NOT NULL,
    published_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE cortex.triggers (
    id uuid PRIMARY KEY,
    canvas_id uuid NOT NULL REFERENCES cortex.canvases ON DELETE CASCADE,
    owner_id uuid NOT NULL REFERENCES cortex.users ON DELETE CASCADE, -- Its runs are started as them.
    config jsonb NOT NULL,
    enabled boolean NOT NULL,
    sealed_secret text, -- A webhook's.
    next_at timestamptz, -- An enabled schedule's.
    problem text, -- Why it last failed to start a run.
    problem_at timestamptz,
    problem_seen boolean NOT NULL DEFAULT false,
    problem_mailed boolean NOT NULL DEFAULT false,
    mailed jsonb NOT NULL DEFAULT '{}', -- When its owner was last mailed, by occasion.
    created_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX triggers_by_canvas ON cortex.triggers (canvas_id);
CREATE INDEX triggers_by_owner ON cortex.triggers (owner_id);
CREATE INDEX triggers_by_time ON cortex.triggers (next_at) WHERE next_at IS NOT NULL;
CREATE UNIQUE INDEX triggers_one_webhook ON cortex.triggers (canvas_id)
    WHERE config ->> 'kind' = 'webhook';

CREATE TABLE cortex.trigger_runs (
    execution_id uuid PRIMARY KEY REFERENCES cortex.executions ON DELETE CASCADE,
    trigger_id uuid NOT NULL REFERENCES cortex.triggers ON DELETE CASCADE,
    key text, -- The same key again starts no second run.
    due_at timestamptz DEFAULT now(), -- None once all is done that follows the run's end.
    attempts integer NOT NULL DEFAULT 0,
    delivery text CHECK (delivery IN ('retrying', 'delivered', 'failed')),
    delivery_error text,
    asked_at timestamptz, -- Of the latest approval that its owner has been told of.
    seen boolean NOT NULL DEFAULT false, -- Its failure no longer counts toward the badge.
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    UNIQUE (trigger_id, key)
);
CREATE INDEX trigger_runs_by_date ON cortex.trigger_runs (trigger_id, created_at DESC, execution_id DESC);
CREATE INDEX trigger_runs_due ON cortex.trigger_runs (due_at) WHERE due_at IS NOT NULL;

INSERT INTO cortex.migrations (name) VALUES ('0010_triggers');

-- 0011_integrations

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

INSERT INTO cortex.migrations (name) VALUES ('0011_integrations');

-- 0012_restored

-- It was unfinished in a backup, so it may have gone on to do things of which there is no record.
ALTER TABLE cortex.executions ADD restored boolean NOT NULL DEFAULT false;

INSERT INTO cortex.migrations (name) VALUES ('0012_restored');

-- 0013_runs_by_canvas

-- Where a few canvases have all the runs, the planner would expect every canvas to have a large
-- share, and read the whole table again for each one that has none.
ALTER TABLE cortex.executions ALTER canvas_id SET (n_distinct = 100);

INSERT INTO cortex.migrations (name) VALUES ('0013_runs_by_canvas');

-- 0014_messages

-- What was said, word for word. A long message has a row for each part; the first has its id.
CREATE TABLE cortex.memory_messages (
    id uuid PRIMARY KEY,
    message_id uuid NOT NULL,
    part integer NOT NULL,
    place bigint GENERATED ALWAYS AS IDENTITY, -- The order within a conversation.
    scope text NOT NULL REFERENCES cortex.memory_scopes ON DELETE CASCADE,
    subject text CHECK (subject <> ''),
    conversation_id text NOT NULL,
    key text NOT NULL, -- Recognises a message that is sent again, whatever was erased from it.
    role text NOT NULL CHECK (role IN ('user', 'assistant', 'system')),
    speaker text NOT NULL,
    sentences text[] NOT NULL, -- Joined, they are the text. Erasing one leaves the others in place.
    at timestamptz NOT NULL,
    time_zone text NOT NULL,
    source jsonb NOT NULL,
    execution_id uuid,
    by_agent boolean NOT NULL, -- Recalled only in its own run.
    pool_derived boolean NOT NULL DEFAULT false,
    masked integer NOT NULL DEFAULT 0, -- How many secrets were taken out.
    repeats_retired boolean NOT NULL DEFAULT false, -- It states a fact that stays retired.
    withdrawn boolean NOT NULL DEFAULT false, -- Its run was undone, or its answer rejected.
    changed_in bigint NOT NULL,
    vector vector, -- Null from a change of the text until it has been embedded again.
    embedded_by text
);
CREATE INDEX memory_messages_by_message ON cortex.memory_messages (message_id);
CREATE INDEX memory_messages_by_change ON cortex.memory_messages (scope, changed_in);
CREATE INDEX memory_messages_by_date ON cortex.memory_messages (scope, at DESC, place DESC);
CREATE INDEX memory_messages_by_subject ON cortex.memory_messages (scope, subject, at DESC);
CREATE INDEX memory_messages_by_conversation
    ON cortex.memory_messages (scope, conversation_id, place);
CREATE INDEX memory_messages_by_key ON cortex.memory_messages (scope, key);
CREATE INDEX memory_messages_by_execution ON cortex.memory_messages (execution_id)
    WHERE execution_id IS NOT NULL;
CREATE INDEX memory_messages_unembedded ON cortex.memory_messages (id) WHERE vector IS NULL;

-- What is left of an erased message, so that history which is sent again does not restore it.
CREATE TABLE cortex.memory_erased_messages (
    id uuid PRIMARY KEY,
    scope text NOT NULL REFERENCES cortex.memory_scopes ON DELETE CASCADE,
    conversation bytea NOT NULL, -- A hash, since a conversation's id may name a person.
    place bigint NOT NULL,
    key text NOT NULL
);
CREATE INDEX memory_erased_messages_by_conversation
    ON cortex.memory_erased_messages (scope, conversation, place);
CREATE INDEX memory_erased_messages_by_key ON cortex.memory_erased_messages (scope, key);

-- The sentences that state a fact, as it was worded in `version`.
CREATE TABLE cortex.memory_quotes (
    memory_id uuid NOT NULL REFERENCES cortex.memories ON DELETE CASCADE,
    version integer NOT NULL,
    part_id uuid NOT NULL REFERENCES cortex.memory_messages ON DELETE CASCADE,
    sentence integer NOT NULL, -- From 0.
    PRIMARY KEY (memory_id, part_id, sentence)
);
CREATE INDEX memory_quotes_by_part ON cortex.memory_quotes (part_id);

CREATE TABLE cortex.memory_message_reads (
    part_id uuid NOT NULL REFERENCES cortex.memory_messages ON DELETE CASCADE,
    execution_id uuid NOT NULL,
    node_id text NOT NULL,
    name text NOT NULL,
    version bigint NOT NULL,
    at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (part_id, execution_id, node_id, version)
);
CREATE INDEX memory_message_reads_by_execution ON cortex.memory_message_reads (execution_id);

-- Three queues wait for the memory model, and share these columns. `owner` is whose turn it is,
-- `attempts` counts refusals of this very item, and `error` says why it is still here.
CREATE TABLE cortex.memory_learning (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    scope text NOT NULL,
    owner text GENERATED ALWAYS AS (split_part(scope, '::', 1)) STORED,
    background boolean NOT NULL DEFAULT false,
    attempts integer NOT NULL DEFAULT 0,
    due_at timestamptz NOT NULL DEFAULT now(),
    error text,
    part_id uuid NOT NULL UNIQUE REFERENCES cortex.memory_messages ON DELETE CASCADE,
    execution_id uuid,
    skipped integer[] NOT NULL DEFAULT '{}', -- Sentences that only repeat the agent's prompt.
    recalled uuid[] NOT NULL DEFAULT '{}' -- The facts and messages that the agent was given.
);
CREATE INDEX memory_learning_by_owner ON cortex.memory_learning (owner, background, id);
CREATE INDEX memory_learning_by_due ON cortex.memory_learning (due_at);
CREATE INDEX memory_learning_by_scope ON cortex.memory_learning (scope);
CREATE INDEX memory_learning_by_execution ON cortex.memory_learning (execution_id);

CREATE TABLE cortex.memory_rechecks (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    scope text NOT NULL,
    owner text GENERATED ALWAYS AS (split_part(scope, '::', 1)) STORED,
    background boolean NOT NULL DEFAULT true,
    attempts integer NOT NULL DEFAULT 0,
    due_at timestamptz NOT NULL DEFAULT now(),
    error text,
    memory_id uuid NOT NULL UNIQUE REFERENCES cortex.memories ON DELETE CASCADE,
    excerpts jsonb NOT NULL -- From the runs that wrote the fact.
);
CREATE INDEX memory_rechecks_by_owner ON cortex.memory_rechecks (owner, background, id);
CREATE INDEX memory_rechecks_by_scope ON cortex.memory_rechecks (scope);

ALTER TABLE cortex.memory_checks
    ADD COLUMN owner text GENERATED ALWAYS AS (split_part(scope, '::', 1)) STORED,
    ADD COLUMN error text,
    -- One side is a fact that a person retired. The question is only whether the other repeats it.
    ADD COLUMN with_retired boolean NOT NULL DEFAULT false;
DROP INDEX cortex.memory_checks_by_due;
CREATE INDEX memory_checks_by_due ON cortex.memory_checks (due_at);
CREATE INDEX memory_checks_by_owner ON cortex.memory_checks (owner, background, id);

DROP TABLE cortex.memory_receipts; -- A message's key does this now.

ALTER TABLE cortex.memory_sources
    ADD COLUMN basis text NOT NULL DEFAULT 'person' CHECK (basis IN ('person', 'document', 'agent'));
UPDATE cortex.memory_sources SET basis = CASE kind WHEN 'file' THEN 'document' ELSE 'agent' END
WHERE kind IN ('file', 'agent');

ALTER TABLE cortex.memories
    ADD COLUMN valid_from timestamptz, -- Null is `created_at`.
    ADD COLUMN valid_to timestamptz, -- Set when a newer fact took over.
    ADD COLUMN metadata jsonb NOT NULL DEFAULT '{}',
    ADD COLUMN needs_review boolean NOT NULL DEFAULT false;
UPDATE cortex.memories m SET valid_to = greatest(m.created_at, next.created_at)
FROM cortex.memories next
WHERE next.id = m.successor_id AND m.status = 'superseded' AND m.folded_into IS NULL;

-- Sentence rules may have written these. An "event" is a tool's receipt, stored as it was.
UPDATE cortex.memories m SET needs_review = true
WHERE confirmed_at IS NULL AND category <> 'event'
    AND (SELECT bool_and(kind = 'agent') FROM cortex.memory_sources WHERE memory_id = m.id)
    AND NOT EXISTS (
        SELECT FROM cortex.memory_conflicts WHERE resolved_by IS NOT NULL AND a_id = m.id
    )
    AND NOT EXISTS (
        SELECT FROM cortex.memory_conflicts WHERE resolved_by IS NOT NULL AND b_id = m.id
    );
CREATE INDEX memories_to_review ON cortex.memories (scope) WHERE needs_review;

ALTER TABLE cortex.executions
    ADD COLUMN time_zone text, -- Null is the starter's.
    ADD COLUMN said_at timestamptz; -- Set on a retry, whose input is as old as the first run.

-- A run's scratch scope whose facts become proposals as they are learned.
CREATE TABLE cortex.proposal_scopes (
    execution_id uuid NOT NULL REFERENCES cortex.executions ON DELETE CASCADE,
    scratch text NOT NULL,
    pool_id uuid NOT NULL,
    agent_id text,
    PRIMARY KEY (execution_id, scratch)
);
CREATE INDEX proposal_scopes_by_pool ON cortex.proposal_scopes (pool_id);

INSERT INTO cortex.migrations (name) VALUES ('0014_messages');

-- 0015_sessions

-- Tokens that were signed out before they expired.
CREATE TABLE cortex.ended_sessions (
    fingerprint bytea PRIMARY KEY,
    expires_at timestamptz NOT NULL
);
CREATE INDEX ended_sessions_by_expiry ON cortex.ended_sessions (expires_at);

INSERT INTO cortex.migrations (name) VALUES ('0015_sessions');

-- 0016_erasures

-- An erasure that has begun. The row goes last, so a worker can finish what a dead process left.
CREATE TABLE cortex.erasures (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    subject text NOT NULL,
    traces jsonb NOT NULL, -- Where the subject was found, before anything was deleted.
    due_at timestamptz NOT NULL
);

-- Runs that were under way when they were erased, or when this pool was emptied.
CREATE TABLE cortex.memory_barred_runs (
    execution_id uuid NOT NULL,
    pool_id uuid NOT NULL,
    at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (execution_id, pool_id)
);

CREATE INDEX checkpoints_gone_wrong ON cortex.checkpoints (execution_id)
    WHERE body ->> 'outcome' IN ('failed', 'stopped');
CREATE INDEX checkpoints_cut_off ON cortex.checkpoints (execution_id)
    WHERE body -> 'truncated' = 'true';

-- From now on the badge counts runs that completed with a failed node too.
UPDATE cortex.trigger_runs SET seen = true FROM cortex.executions run
WHERE run.id = execution_id AND status = 'completed' AND delivery IS DISTINCT FROM 'failed'
    AND due_at IS NULL;

-- This was the default, and took a second "yes" for a repeat of the first.
UPDATE cortex.triggers SET config = config || '{"repeat_seconds": 0}'
WHERE config ->> 'kind' = 'webhook' AND config -> 'repeat_seconds' = '300';

-- Shared words were enough to make these pairs, so they are checked again.
WITH guessed AS (DELETE FROM cortex.memory_overlaps RETURNING memory_id)
INSERT INTO cortex.memory_backlog (memory_id, scope)
SELECT id, scope FROM cortex.memories WHERE id IN (TABLE guessed) AND status = 'active'
ON CONFLICT DO NOTHING;

CREATE INDEX memories_reworded ON cortex.memories (scope) WHERE version > 1;

INSERT INTO cortex.migrations (name) VALUES ('0016_erasures');

-- 0017_providers

ALTER TABLE cortex.provider DROP CONSTRAINT provider_kind_check, ADD context_tokens integer;

-- Those that agents name. One without an org is the installation's.
CREATE TABLE cortex.providers (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    org_id uuid REFERENCES cortex.orgs ON DELETE CASCADE,
    name text NOT NULL,
    kind text NOT NULL,
    base_url text,
    sealed_key text,
    model text,
    memory_model text,
    vision_model text,
    context_tokens integer
);
CREATE UNIQUE INDEX providers_by_name ON cortex.providers (coalesce(org_id::text, ''), lower(name));

-- The models for memory work and for the assistant.
CREATE TABLE cortex.model_roles (
    role text PRIMARY KEY,
    choice jsonb NOT NULL
);

-- Dollars for a million tokens. These outrank the price list.
CREATE TABLE cortex.prices (
    model text PRIMARY KEY,
    input_usd double precision NOT NULL,
    output_usd double precision NOT NULL
);

CREATE TABLE cortex.budgets (
    canvas_id uuid UNIQUE REFERENCES cortex.canvases ON DELETE CASCADE,
    org_id uuid UNIQUE REFERENCES cortex.orgs ON DELETE CASCADE,
    monthly_usd double precision NOT NULL,
    CHECK ((canvas_id IS NULL) <> (org_id IS NULL))
);

-- What was spent stays after its run or canvas has gone. A row holds nothing of its subject, which
-- is found through its run or memory for as long as that is there.
CREATE TABLE cortex.usage (
    at timestamptz NOT NULL DEFAULT now(),
    owner_id uuid NOT NULL, -- An org, or a person.
    canvas_id uuid, -- Or the pool, for memory work that no run caused.
    execution_id uuid,
    memory_id uuid, -- The fact or the part of a message that memory work was about.
    purpose text NOT NULL CHECK (purpose IN ('node', 'memory', 'assistant')),
    provider text NOT NULL,
    model text NOT NULL,
    prompt_tokens bigint NOT NULL,
    completion_tokens bigint NOT NULL,
    cost_usd double precision -- None where no price is known.
);
CREATE INDEX usage_by_owner ON cortex.usage (owner_id, at) INCLUDE (cost_usd);
CREATE INDEX usage_by_canvas ON cortex.usage (canvas_id, at) INCLUDE (cost_usd);
CREATE INDEX usage_by_run ON cortex.usage (execution_id) WHERE purpose = 'memory';

INSERT INTO cortex.migrations (name) VALUES ('0017_providers');

-- 0018_conversations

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

INSERT INTO cortex.migrations (name) VALUES ('0018_conversations');

-- 0019_documents

CREATE TABLE cortex.memory_documents (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    scope text NOT NULL REFERENCES cortex.memory_scopes ON DELETE CASCADE,
    name text NOT NULL,
    subject text CHECK (subject <> ''),
    version integer NOT NULL, -- The current one.
    origin text -- The zip or the folder that it is kept in step with.
);
CREATE UNIQUE INDEX memory_documents_by_name
    ON cortex.memory_documents (scope, name, coalesce(subject, ''));

CREATE TABLE cortex.memory_document_versions (
    document_id uuid NOT NULL REFERENCES cortex.memory_documents ON DELETE CASCADE,
    version integer NOT NULL,
    text text NOT NULL,
    form text NOT NULL,
    pages integer[] NOT NULL, -- Where each begins in the text.
    starts integer[] NOT NULL, -- Where each passage does.
    characters integer NOT NULL,
    file_digest text NOT NULL,
    left_out text[] NOT NULL,
    author text NOT NULL,
    created_at timestamptz NOT NULL,
    PRIMARY KEY (document_id, version)
);

-- A passage lasts through every version that leaves it as it is.
CREATE TABLE cortex.memory_passages (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    document_id uuid NOT NULL REFERENCES cortex.memory_documents ON DELETE CASCADE,
    scope text NOT NULL,
    text text NOT NULL,
    heading text,
    first_version integer NOT NULL,
    last_version integer, -- Null while it is current.
    since timestamptz NOT NULL,
    until timestamptz,
    place integer NOT NULL, -- In the latest version that has it, like its page.
    page integer,
    digest bytea NOT NULL, -- Of what was embedded.
    changed_in bigint NOT NULL,
    vector vector NOT NULL,
    embedded_by text NOT NULL
);
CREATE INDEX memory_passages_by_document ON cortex.memory_passages (document_id, last_version);
CREATE INDEX memory_passages_by_change ON cortex.memory_passages (scope, changed_in);
CREATE INDEX memory_passages_by_digest ON cortex.memory_passages (digest);

-- Vectors of a document that is still being taken in.
CREATE TABLE cortex.memory_waiting_vectors (
    scope text NOT NULL,
    digest bytea NOT NULL,
    embedded_by text NOT NULL,
    vector vector NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (scope, digest, embedded_by)
);

CREATE TABLE cortex.memory_passage_reads (
    passage_id uuid NOT NULL REFERENCES cortex.memory_passages ON DELETE CASCADE,
    execution_id uuid NOT NULL,
    node_id text NOT NULL,
    name text NOT NULL,
    at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (passage_id, execution_id, node_id)
);
CREATE INDEX memory_passage_reads_by_run ON cortex.memory_passage_reads (execution_id);

-- Set on a passage's sentence that has been made a fact, to stand against an agent's claim.
ALTER TABLE cortex.memories ADD passage_id uuid REFERENCES cortex.memory_passages ON DELETE CASCADE;
CREATE INDEX memories_by_passage ON cortex.memories (passage_id) WHERE passage_id IS NOT NULL;

-- Agents' claims that wait to be held against the documents.
CREATE TABLE cortex.memory_claim_checks (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    scope text NOT NULL,
    owner text GENERATED ALWAYS AS (split_part(scope, '::', 1)) STORED,
    background boolean NOT NULL,
    attempts integer NOT NULL DEFAULT 0,
    due_at timestamptz NOT NULL DEFAULT now(),
    error text,
    memory_id uuid NOT NULL REFERENCES cortex.memories ON DELETE CASCADE,
    execution_id uuid
);
CREATE INDEX memory_claim_checks_in_turn ON cortex.memory_claim_checks (owner, background, id);
CREATE INDEX memory_claim_checks_by_memory ON cortex.memory_claim_checks (memory_id);
CREATE INDEX memory_claim_checks_by_run ON cortex.memory_claim_checks (execution_id);

-- Of an attachment that was too long for a model, a row for each passage.
CREATE TABLE cortex.attachment_vectors (
    attachment_id uuid PRIMARY KEY REFERENCES cortex.attachments ON DELETE CASCADE,
    digest bytea NOT NULL, -- Of the passages and the model's name.
    vectors bytea NOT NULL
);

INSERT INTO cortex.migrations (name) VALUES ('0019_documents');

-- 0020_assistant_changes

ALTER TABLE cortex.tasks
    ADD repeat text, -- An RRULE.
    ADD repeat_from timestamp, -- The first deadline of the series, on its owner's wall clock.
    ADD follows uuid UNIQUE REFERENCES cortex.tasks ON DELETE SET NULL, -- Finishing that made it.
    ADD CHECK ((repeat IS NULL) = (repeat_from IS NULL));

-- What a tool call did to a person's own things, so that it can be undone. A fact is named by its
-- id and version, so erasing it leaves no copy here.
CREATE TABLE cortex.changes (
    id uuid PRIMARY KEY, -- The call's key.
    execution_id uuid REFERENCES cortex.executions ON DELETE CASCADE,
    user_id uuid NOT NULL REFERENCES cortex.users ON DELETE CASCADE,
    kind text NOT NULL CHECK (kind IN ('task', 'project', 'profile', 'fact', 'told', 'heard')),
    before jsonb, -- None for something new.
    after jsonb NOT NULL,
    undone boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX changes_by_execution ON cortex.changes (execution_id);
CREATE INDEX changes_by_user ON cortex.changes (user_id);

INSERT INTO cortex.migrations (name) VALUES ('0020_assistant_changes');

-- 0021_evaluations

ALTER TABLE cortex.executions
    ADD trial jsonb, -- Set for a run that changes no pool and nothing outside.
    ADD scratch_id uuid; -- The turns of an evaluation's case share the first one's scratch pool.
UPDATE cortex.executions SET trial = '{}' WHERE comparison_id IS NOT NULL;

-- Made again, to have the new columns.
DROP VIEW cortex.run_access;
CREATE VIEW cortex.run_access AS
SELECT run.*, access.user_id AS viewer_id, role
FROM cortex.executions run JOIN cortex.canvas_access access USING (canvas_id)
WHERE run.for_org OR run.user_id = access.user_id AND NOT EXISTS (
    SELECT FROM jsonb_each(run.pools) AS reached(id, pool)
    JOIN cortex.orgs ON orgs.id = (pool ->> 'owner_id')::uuid
    WHERE NOT EXISTS (SELECT FROM cortex.members WHERE org_id = orgs.id AND user_id = run.user_id));

CREATE TABLE cortex.case_sets (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    canvas_id uuid NOT NULL REFERENCES cortex.canvases ON DELETE CASCADE,
    name text NOT NULL,
    required boolean NOT NULL, -- It must pass before the canvas is published.
    cases jsonb NOT NULL,
    revision integer NOT NULL DEFAULT 1,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    UNIQUE (canvas_id, name)
);

-- A batch whose rows are trials: one for each turn of each case.
CREATE TABLE cortex.evaluations (
    id uuid PRIMARY KEY REFERENCES cortex.batches ON DELETE CASCADE,
    set_id uuid REFERENCES cortex.case_sets ON DELETE SET NULL,
    memory_id uuid, -- Set for a replay: the fact that was corrected.
    revision integer, -- None for a replay, whose runs each have their own.
    provider text, -- With `model`, what took the place of the nodes' own choices.
    model text,
    cases integer NOT NULL,
    digest text -- Of the drawings and the cases, so that Publish can tell what has passed.
);
CREATE INDEX evaluations_by_set ON cortex.evaluations (set_id);
CREATE INDEX evaluations_by_digest ON cortex.evaluations (digest);

-- Each time that a canvas was published, so that it can be rolled back.
CREATE TABLE cortex.publication_history (
    LIKE cortex.publications,
    follows timestamptz, -- The one that was live until then.
    FOREIGN KEY (canvas_id) REFERENCES cortex.canvases ON DELETE CASCADE,
    PRIMARY KEY (canvas_id, published_at)
);
INSERT INTO cortex.publication_history TABLE cortex.publications;

-- A node's config could hold these three names while they meant nothing. Under other names they
-- still do nothing, and are still pointed out.
CREATE FUNCTION cortex.renamed(graph jsonb) RETURNS jsonb LANGUAGE sql RETURN
    CASE WHEN graph @? '$.nodes[*].config ? (exists(@.retry) || exists(@.on_error) || exists(@.hides_input))'
    THEN jsonb_set(graph, '{nodes}', (
        SELECT jsonb_agg(CASE WHEN jsonb_typeof(node -> 'config') = 'object' AND node -> 'config' <> '{}'
            THEN jsonb_set(node, '{config}', (
                SELECT jsonb_object_agg(
                    CASE WHEN key IN ('retry', 'on_error', 'hides_input') THEN 'old_' || key ELSE key END,
                    value)
                FROM jsonb_each(node -> 'config')))
            ELSE node END ORDER BY place)
        FROM jsonb_array_elements(graph -> 'nodes') WITH ORDINALITY AS nodes (node, place)))
    ELSE graph END;
CREATE FUNCTION cortex.each_renamed(graphs jsonb) RETURNS jsonb LANGUAGE sql RETURN
    (SELECT coalesce(jsonb_object_agg(key, cortex.renamed(value)), '{}') FROM jsonb_each(graphs));
UPDATE cortex.canvases SET graph = cortex.renamed(graph) WHERE graph <> cortex.renamed(graph);
UPDATE cortex.canvas_versions SET graph = cortex.renamed(graph) WHERE graph <> cortex.renamed(graph);
UPDATE cortex.executions SET graph = cortex.renamed(graph), pipelines = cortex.each_renamed(pipelines)
WHERE (graph, pipelines) <> (cortex.renamed(graph), cortex.each_renamed(pipelines));
UPDATE cortex.publications SET graph = cortex.renamed(graph), pipelines = cortex.each_renamed(pipelines);
UPDATE cortex.publication_history
SET graph = cortex.renamed(graph), pipelines = cortex.each_renamed(pipelines);
DROP FUNCTION cortex.each_renamed, cortex.renamed;

INSERT INTO cortex.migrations (name) VALUES ('0021_evaluations');

COMMIT;
