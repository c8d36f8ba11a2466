ALTER TABLE cortex.provider DROP CONSTRAINT provider_kind_check, ADD context_tokens integer;

-- Those that agents name. One without an org is the installation's.
CREATE TABLE cortex.providers (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    org_id uuid REFERENCES cortex.orgs ON DELETE CASCADE,
    name text NOT NULL,
    kind text NOT NULL,
    base_url text,
    sealed_key text,
    model text,
    memory_model text,
    vision_model text,
    context_tokens integer
);
CREATE UNIQUE INDEX providers_by_name ON cortex.providers (coalesce(org_id::text, ''), lower(name));

-- The models for memory work and for the assistant.
CREATE TABLE cortex.model_roles (
    role text PRIMARY KEY,
    choice jsonb NOT NULL
);

-- Dollars for a million tokens. These outrank the price list.
CREATE TABLE cortex.prices (
    model text PRIMARY KEY,
    input_usd double precision NOT NULL,
    output_usd double precision NOT NULL
);

CREATE TABLE cortex.budgets (
    canvas_id uuid UNIQUE REFERENCES cortex.canvases ON DELETE CASCADE,
    org_id uuid UNIQUE REFERENCES cortex.orgs ON DELETE CASCADE,
    monthly_usd double precision NOT NULL,
    CHECK ((canvas_id IS NULL) <> (org_id IS NULL))
);

-- What was spent stays after its run or canvas has gone. A row holds nothing of its subject, which
-- is found through its run or memory for as long as that is there.
CREATE TABLE cortex.usage (
    at timestamptz NOT NULL DEFAULT now(),
    owner_id uuid NOT NULL, -- An org, or a person.
    canvas_id uuid, -- Or the pool, for memory work that no run caused.
    execution_id uuid,
    memory_id uuid, -- The fact or the part of a message that memory work was about.
    purpose text NOT NULL CHECK (purpose IN ('node', 'memory', 'assistant')),
    provider text NOT NULL,
    model text NOT NULL,
    prompt_tokens bigint NOT NULL,
    completion_tokens bigint NOT NULL,
    cost_usd double precision -- None where no price is known.
);
CREATE INDEX usage_by_owner ON cortex.usage (owner_id, at) INCLUDE (cost_usd);
CREATE INDEX usage_by_canvas ON cortex.usage (canvas_id, at) INCLUDE (cost_usd);
CREATE INDEX usage_by_run ON cortex.usage (execution_id) WHERE purpose = 'memory';
