"""The command line: a file for each command, with `configure(parser)` and `run(arguments)`."""
