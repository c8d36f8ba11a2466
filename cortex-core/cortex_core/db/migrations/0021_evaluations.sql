ALTER TABLE cortex.executions
    ADD trial jsonb, -- Set for a run that changes no pool and nothing outside.
    ADD scratch_id uuid; -- The turns of an evaluation's case share the first one's scratch pool.
UPDATE cortex.executions SET trial = '{}' WHERE comparison_id IS NOT NULL;

-- Made again, to have the new columns.
DROP VIEW cortex.run_access;
CREATE VIEW cortex.run_access AS
SELECT run.*, access.user_id AS viewer_id, role
FROM cortex.executions run JOIN cortex.canvas_access access USING (canvas_id)
WHERE run.for_org OR run.user_id = access.user_id AND NOT EXISTS (
    SELECT FROM jsonb_each(run.pools) AS reached(id, pool)
    JOIN cortex.orgs ON orgs.id = (pool ->> 'owner_id')::uuid
    WHERE NOT EXISTS (SELECT FROM cortex.members WHERE org_id = orgs.id AND user_id = run.user_id));

CREATE TABLE cortex.case_sets (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    canvas_id uuid NOT NULL REFERENCES cortex.canvases ON DELETE CASCADE,
    name text NOT NULL,
    required boolean NOT NULL, -- It must pass before the canvas is published.
    cases jsonb NOT NULL,
    revision integer NOT NULL DEFAULT 1,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    UNIQUE (canvas_id, name)
);

-- A batch whose rows are trials: one for each turn of each case.
CREATE TABLE cortex.evaluations (
    id uuid PRIMARY KEY REFERENCES cortex.batches ON DELETE CASCADE,
    set_id uuid REFERENCES cortex.case_sets ON DELETE SET NULL,
    memory_id uuid, -- Set for a replay: the fact that was corrected.
    revision integer, -- None for a replay, whose runs each have their own.
    provider text, -- With `model`, what took the place of the nodes' own choices.
    model text,
    cases integer NOT NULL,
    digest text -- Of the drawings and the cases, so that Publish can tell what has passed.
);
CREATE INDEX evaluations_by_set ON cortex.evaluations (set_id);
CREATE INDEX evaluations_by_digest ON cortex.evaluations (digest);

-- Each time that a canvas was published, so that it can be rolled back.
CREATE TABLE cortex.publication_history (
    LIKE cortex.publications,
    follows timestamptz, -- The one that was live until then.
    FOREIGN KEY (canvas_id) REFERENCES cortex.canvases ON DELETE CASCADE,
    PRIMARY KEY (canvas_id, published_at)
);
INSERT INTO cortex.publication_history TABLE cortex.publications;

-- A node's config could hold these three names while they meant nothing. Under other names they
-- still do nothing, and are still pointed out.
CREATE FUNCTION cortex.renamed(graph jsonb) RETURNS jsonb LANGUAGE sql RETURN
    CASE WHEN graph @? '$.nodes[*].config ? (exists(@.retry) || exists(@.on_error) || exists(@.hides_input))'
    THEN jsonb_set(graph, '{nodes}', (
        SELECT jsonb_agg(CASE WHEN jsonb_typeof(node -> 'config') = 'object' AND node -> 'config' <> '{}'
            THEN jsonb_set(node, '{config}', (
                SELECT jsonb_object_agg(
                    CASE WHEN key IN ('retry', 'on_error', 'hides_input') THEN 'old_' || key ELSE key END,
                    value)
                FROM jsonb_each(node -> 'config')))
            ELSE node END ORDER BY place)
        FROM jsonb_array_elements(graph -> 'nodes') WITH ORDINALITY AS nodes (node, place)))
    ELSE graph END;
CREATE FUNCTION cortex.each_renamed(graphs jsonb) RETURNS jsonb LANGUAGE sql RETURN
    (SELECT coalesce(jsonb_object_agg(key, cortex.renamed(value)), '{}') FROM jsonb_each(graphs));
UPDATE cortex.canvases SET graph = cortex.renamed(graph) WHERE graph <> cortex.renamed(graph);
UPDATE cortex.canvas_versions SET graph = cortex.renamed(graph) WHERE graph <> cortex.renamed(graph);
UPDATE cortex.executions SET graph = cortex.renamed(graph), pipelines = cortex.each_renamed(pipelines)
WHERE (graph, pipelines) <> (cortex.renamed(graph), cortex.each_renamed(pipelines));
UPDATE cortex.publications SET graph = cortex.renamed(graph), pipelines = cortex.each_renamed(pipelines);
UPDATE cortex.publication_history
SET graph = cortex.renamed(graph), pipelines = cortex.each_renamed(pipelines);
DROP FUNCTION cortex.each_renamed, cortex.renamed;
