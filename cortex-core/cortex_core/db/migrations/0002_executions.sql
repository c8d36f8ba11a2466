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
