"""The command line. Each command parses its arguments and calls the layers below."""
