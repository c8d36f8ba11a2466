from cortex_core.errors import InvalidRequest
from cortex_core.schema import Schema


class UnreadableFile(InvalidRequest):
    code = "unreadable_file"


class Choice(Schema):
    value: str
    preview: str  # A piece of the file, read this way.


class AmbiguousFile(InvalidRequest):
    """The file can be read in more than one way, and a guess could be silently wrong."""

    code = "ambiguous_file"

    def __init__(self, question: str, option: str, choices: list[Choice]) -> None:
        values = ", ".join(choice.value for choice in choices)
        super().__init__(f"{question} Set {option} to one of: {values}.")
        self.question = question
        self.option = option
        self.choices = choices
