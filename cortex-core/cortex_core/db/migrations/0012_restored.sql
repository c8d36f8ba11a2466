-- It was unfinished in a backup, so it may have gone on to do things of which there is no record.
ALTER TABLE cortex.executions ADD restored boolean NOT NULL DEFAULT false;
