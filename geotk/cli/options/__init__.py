"""What the subcommands share: options, their variables, and Tab completion."""
