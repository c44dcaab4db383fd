"""What every layer stands on: argument checks, immutable values, colours, limits and files."""
