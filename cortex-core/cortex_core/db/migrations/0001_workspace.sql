CREATE TABLE cortex.users (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    email text NOT NULL UNIQUE,
    name text,
    password_hash text, -- None for those who sign in elsewhere.
    epoch integer NOT NULL DEFAULT 0, -- Raised to end every session.
    deleted boolean NOT NULL DEFAULT false,
    is_admin boolean NOT NULL,
    toured boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TYPE cortex.role AS ENUM ('viewer', 'editor', 'admin', 'owner');

CREATE TABLE cortex.orgs (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    name text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE cortex.members (
    org_id uuid NOT NULL REFERENCES cortex.orgs ON DELETE CASCADE,
    user_id uuid NOT NULL REFERENCES cortex.users ON DELETE CASCADE,
    role cortex.role NOT NULL,
    joined_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (org_id, user_id)
);
CREATE INDEX members_by_user ON cortex.members (user_id);

CREATE TABLE cortex.canvases (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    owner_id uuid REFERENCES cortex.users ON DELETE CASCADE,
    org_id uuid REFERENCES cortex.orgs ON DELETE CASCADE,
    name text NOT NULL,
    review boolean NOT NULL DEFAULT false, -- Its pool holds what agents write as proposals.
    graph jsonb NOT NULL,
    revision integer NOT NULL DEFAULT 1,
    created_at timestamptz NOT NULL DEFAULT now(),
    updated_at timestamptz NOT NULL DEFAULT now(),
    CHECK ((owner_id IS NULL) <> (org_id IS NULL))
);
CREATE INDEX canvases_by_org ON cortex.canvases (org_id);
CREATE INDEX canvases_by_owner ON cortex.canvases (owner_id, created_at DESC, id DESC);

-- Every recent revision, which a save from an older one is merged against, and some earlier ones.
CREATE TABLE cortex.canvas_versions (
    canvas_id uuid NOT NULL REFERENCES cortex.canvases ON DELETE CASCADE,
    revision integer NOT NULL,
    name text NOT NULL,
    graph jsonb NOT NULL,
    saved_by uuid REFERENCES cortex.users ON DELETE SET NULL,
    saved_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (canvas_id, revision)
);

CREATE TABLE cortex.attachments (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    owner_id uuid NOT NULL REFERENCES cortex.users ON DELETE CASCADE,
    name text NOT NULL,
    org_ids uuid[] NOT NULL DEFAULT '{}', -- The orgs on whose canvases its owner has used it.
    kind text NOT NULL CHECK (kind IN ('text', 'image')),
    size integer NOT NULL, -- Of the file as it was uploaded, like `digest`.
    digest text NOT NULL,
    characters integer NOT NULL,
    files integer NOT NULL,
    left_out text[] NOT NULL,
    preview text NOT NULL,
    documents jsonb NOT NULL, -- The text that was read from it, for each file in a zip.
    image_url text, -- A data: URL, at the size that models take.
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX attachments_by_owner ON cortex.attachments (owner_id);

-- Pools that several canvases can use. A canvas's own pool needs no row: it has the canvas's id.
CREATE TABLE cortex.named_pools (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    owner_id uuid REFERENCES cortex.users ON DELETE CASCADE,
    org_id uuid REFERENCES cortex.orgs ON DELETE CASCADE,
    name text NOT NULL,
    review boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL DEFAULT now(),
    CHECK ((owner_id IS NULL) <> (org_id IS NULL))
);
CREATE INDEX named_pools_by_org ON cortex.named_pools (org_id);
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
