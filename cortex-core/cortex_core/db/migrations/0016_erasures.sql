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
