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
