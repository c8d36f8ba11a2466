CREATE TABLE cortex.users (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    email text NOT NULL UNIQUE,
    name text,
    password_hash text NOT NULL,
    is_admin boolean NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE cortex.canvases (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    owner_id uuid NOT NULL REFERENCES cortex.users ON DELETE CASCADE,
    name text NOT NULL,
    graph jsonb NOT NULL,
    revision integer NOT NULL DEFAULT 1,
    created_at timestamptz NOT NULL DEFAULT now(),
    updated_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX canvases_by_owner ON cortex.canvases (owner_id, created_at DESC, id DESC);

-- Pools that several canvases can use. A canvas's own pool needs no row: it has the canvas's id.
CREATE TABLE cortex.named_pools (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    owner_id uuid NOT NULL REFERENCES cortex.users ON DELETE CASCADE,
    name text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX named_pools_by_owner ON cortex.named_pools (owner_id, created_at DESC, id DESC);

-- The provider chosen on the settings page. It has one row at most.
CREATE TABLE cortex.provider (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    kind text NOT NULL CHECK (kind IN ('groq', 'compatible', 'local')),
    base_url text,
    sealed_key text,
    model text,
    memory_model text,
    vision_model text
);
