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
