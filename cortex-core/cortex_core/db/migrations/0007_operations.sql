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
