"""A fact's two times, as SQL on a memory `m`: when it held, and when Cortex believed it."""

VALID_FROM = "coalesce(m.valid_from, m.created_at)"
# A fact that ended with no `valid_to` was wrong, not outdated, so it never held.
HELD = f"""(
    {VALID_FROM} <= %(as_of)s
    AND (m.status = 'active' OR coalesce(m.valid_to > %(as_of)s, false))
)"""
_LAST_EVENT = """(
    SELECT CASE WHEN event = 'merged' AND text IS NOT NULL THEN 'added' ELSE event END
    FROM cortex.memory_history WHERE memory_id = m.id AND at <= %(known_at)s AND event <> 'edited'
    ORDER BY id DESC LIMIT 1
)"""
BELIEVED = f"{_LAST_EVENT} IN ('added', 'restored')"
# What Cortex believed at `known_at` about the time `as_of`.
BELIEVED_HELD = f"""(
    {VALID_FROM} <= %(as_of)s
    AND ({BELIEVED} OR {_LAST_EVENT} = 'superseded' AND m.valid_to > %(as_of)s)
)"""
