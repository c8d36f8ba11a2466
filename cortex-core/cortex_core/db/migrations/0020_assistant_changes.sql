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
