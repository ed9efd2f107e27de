# With real engines.
