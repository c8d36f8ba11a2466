-- A role that may not use a schema reaches nothing in it, whatever is granted on its tables, now
-- or later. The named roles are those of Supabase's data API, and default privileges may favour them.
CREATE SCHEMA IF NOT EXISTS dbos;
REVOKE ALL ON SCHEMA cortex, dbos FROM PUBLIC;

DO $$
DECLARE
    outsider name;
BEGIN
    FOR outsider IN
        SELECT rolname FROM pg_roles
        WHERE rolname IN ('anon', 'anonymous', 'authenticated', 'service_role')
            AND rolname <> current_user
    LOOP
        EXECUTE format('REVOKE ALL ON SCHEMA cortex, dbos FROM %I', outsider);
    END LOOP;
END
$$;
