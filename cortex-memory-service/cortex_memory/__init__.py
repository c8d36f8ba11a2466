"""The memory service.

Other packages use `interface`, `models`, `scopes` and `errors`. Only the command line imports
the rest.
"""
