"""What is where at time t: levels, airframes, flights and weather."""
