"""One TOML file runs a whole analysis."""
