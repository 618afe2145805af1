"""Running `ah-runner collect` in shards, on this machine or on a Ray cluster."""
