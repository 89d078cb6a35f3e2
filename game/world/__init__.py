"""What is where at time t: levels, weather, airframes and their motion."""
