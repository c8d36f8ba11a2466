"""The routes that a key for one canvas or one pool may call, by name. All others refuse it.

Each must open whatever it touches through an `Opener`, which keeps such a key to its own.
"""

CANVAS_ROUTES = {
    "upload_attachment",
    "start_execution",
    "list_executions",
    "get_execution",
    "list_events",
    "list_steps",
    "cancel_execution",
    "list_openai_models",
    "get_openai_model",
    "complete_chat",
}
POOL_ROUTES = {
    "get_pool",
    "get_facets",
    "list_memories",
    "add_memory",
    "get_memory",
    "edit_memory",
    "change_memories",
    "erase_memory",
    "erase_memories",
    "erase_subject",
    "store_messages",
    "list_messages",
    "erase_message",
    "recall",
    "list_documents",
    "get_document",
    "put_document",
    "erase_document",
    "import_items",
    "import_file",
    "export_pool",
    "list_conflicts",
    "get_conflict",
    "resolve_conflict",
}
