"""This package turns recorded longitudes and latitudes into smooth motion over flat ground."""
