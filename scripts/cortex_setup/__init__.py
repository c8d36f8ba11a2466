"""What scripts/start, scripts/test and the wheel's build share.

This runs before anything is installed, so it uses the standard library alone. The exceptions are
`build_hook`, which hatchling loads, and `conda_node`, which runs as a process of its own.
"""
