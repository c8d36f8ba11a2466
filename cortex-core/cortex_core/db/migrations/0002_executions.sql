CREATE TABLE cortex.executions (
    id uuid PRIMARY KEY,
    canvas_id uuid NOT NULL REFERENCES cortex.canvases ON DELETE CASCADE,
    user_id uuid NOT NULL REFERENCES cortex.users ON DELETE CASCADE,
    graph jsonb NOT NULL, -- A copy: editing the canvas changes no run.
    input text NOT NULL,
    subject text,
    shared_memory boolean NOT NULL,
    pool_ids uuid[] NOT NULL DEFAULT '{}', -- The canvas's own and those its graph names.
    idempotency_key text,
    request_hash bytea,
    status text NOT NULL DEFAULT 'queued'
        CHECK (status IN ('queued', 'running', 'waiting', 'completed', 'failed', 'cancelled')),
    output text,
    summary jsonb,
    workflow_id text NOT NULL, -- The one DBOS workflow that may claim the run.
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
CREATE INDEX executions_by_subject ON cortex.executions (user_id, subject)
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
    body jsonb NOT NULL,
    PRIMARY KEY (execution_id, path)
);
