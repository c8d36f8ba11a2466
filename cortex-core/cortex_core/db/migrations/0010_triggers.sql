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
