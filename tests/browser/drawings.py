"""Graphs for tests that press Run, which takes its input from the trigger."""

from cortex_testing.graphs import clerk


def clerk_told(text):
    drawing = clerk()
    drawing["nodes"][0]["config"] = {"input": text}
    return drawing
