"""One module for each subcommand of `ah`, with `configure(parser)` and `run(arguments)`."""
