"""The command line: a file for each command's arguments. Each imports its work on use, to keep `--help` quick."""
