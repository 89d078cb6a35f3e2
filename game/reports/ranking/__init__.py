"""The `report` command's ranking of models, in each format."""
