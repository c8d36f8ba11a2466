"""The memory service.

Other packages use `interface` and the types in `models`, `records`, `reports` and `scopes`. Only
the command line imports the rest.
"""
