"""Sky, cloud, land and sea as pixels."""
