"""The page of `ah report`. It holds no script and loads nothing."""
