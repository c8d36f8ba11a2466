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
