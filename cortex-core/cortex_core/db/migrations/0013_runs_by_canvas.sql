-- Where a few canvases have all the runs, the planner would expect every canvas to have a large
-- share, and read the whole table again for each one that has none.
ALTER TABLE cortex.executions ALTER canvas_id SET (n_distinct = 100);
