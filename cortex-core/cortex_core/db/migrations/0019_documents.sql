CREATE TABLE cortex.memory_documents (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    scope text NOT NULL REFERENCES cortex.memory_scopes ON DELETE CASCADE,
    name text NOT NULL,
    subject text CHECK (subject <> ''),
    version integer NOT NULL, -- The current one.
    origin text -- The zip or the folder that it is kept in step with.
);
CREATE UNIQUE INDEX memory_documents_by_name
    ON cortex.memory_documents (scope, name, coalesce(subject, ''));

CREATE TABLE cortex.memory_document_versions (
    document_id uuid NOT NULL REFERENCES cortex.memory_documents ON DELETE CASCADE,
    version integer NOT NULL,
    text text NOT NULL,
    form text NOT NULL,
    pages integer[] NOT NULL, -- Where each begins in the text.
    starts integer[] NOT NULL, -- Where each passage does.
    characters integer NOT NULL,
    file_digest text NOT NULL,
    left_out text[] NOT NULL,
    author text NOT NULL,
    created_at timestamptz NOT NULL,
    PRIMARY KEY (document_id, version)
);

-- A passage lasts through every version that leaves it as it is.
CREATE TABLE cortex.memory_passages (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    document_id uuid NOT NULL REFERENCES cortex.memory_documents ON DELETE CASCADE,
    scope text NOT NULL,
    text text NOT NULL,
    heading text,
    first_version integer NOT NULL,
    last_version integer, -- Null while it is current.
    since timestamptz NOT NULL,
    until timestamptz,
    place integer NOT NULL, -- In the latest version that has it, like its page.
    page integer,
    digest bytea NOT NULL, -- Of what was embedded.
    changed_in bigint NOT NULL,
    vector vector NOT NULL,
    embedded_by text NOT NULL
);
CREATE INDEX memory_passages_by_document ON cortex.memory_passages (document_id, last_version);
CREATE INDEX memory_passages_by_change ON cortex.memory_passages (scope, changed_in);
CREATE INDEX memory_passages_by_digest ON cortex.memory_passages (digest);

-- Vectors of a document that is still being taken in.
CREATE TABLE cortex.memory_waiting_vectors (
    scope text NOT NULL,
    digest bytea NOT NULL,
    embedded_by text NOT NULL,
    vector vector NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (scope, digest, embedded_by)
);

CREATE TABLE cortex.memory_passage_reads (
    passage_id uuid NOT NULL REFERENCES cortex.memory_passages ON DELETE CASCADE,
    execution_id uuid NOT NULL,
    node_id text NOT NULL,
    name text NOT NULL,
    at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (passage_id, execution_id, node_id)
);
CREATE INDEX memory_passage_reads_by_run ON cortex.memory_passage_reads (execution_id);

-- Set on a passage's sentence that has been made a fact, to stand against an agent's claim.
ALTER TABLE cortex.memories ADD passage_id uuid REFERENCES cortex.memory_passages ON DELETE CASCADE;
CREATE INDEX memories_by_passage ON cortex.memories (passage_id) WHERE passage_id IS NOT NULL;

-- Agents' claims that wait to be held against the documents.
CREATE TABLE cortex.memory_claim_checks (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    scope text NOT NULL,
    owner text GENERATED ALWAYS AS (split_part(scope, '::', 1)) STORED,
    background boolean NOT NULL,
    attempts integer NOT NULL DEFAULT 0,
    due_at timestamptz NOT NULL DEFAULT now(),
    error text,
    memory_id uuid NOT NULL REFERENCES cortex.memories ON DELETE CASCADE,
    execution_id uuid
);
CREATE INDEX memory_claim_checks_in_turn ON cortex.memory_claim_checks (owner, background, id);
CREATE INDEX memory_claim_checks_by_memory ON cortex.memory_claim_checks (memory_id);
CREATE INDEX memory_claim_checks_by_run ON cortex.memory_claim_checks (execution_id);

-- Of an attachment that was too long for a model, a row for each passage.
CREATE TABLE cortex.attachment_vectors (
    attachment_id uuid PRIMARY KEY REFERENCES cortex.attachments ON DELETE CASCADE,
    digest bytea NOT NULL, -- Of the passages and the model's name.
    vectors bytea NOT NULL
);
