"""Has Langflow itself write out a flow that passes its input to its output."""

import json

from lfx.components.input_output import ChatInput, ChatOutput
from lfx.graph import Graph

if __name__ == "__main__":
    start = ChatInput()
    end = ChatOutput().set(input_value=start.message_response)
    print(json.dumps(Graph(start, end).dump(name="Input to output")))
