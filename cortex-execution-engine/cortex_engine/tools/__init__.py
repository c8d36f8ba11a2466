"""What a tool is, and the record of its calls. The command line hands the engine the tools."""
