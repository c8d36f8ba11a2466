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
