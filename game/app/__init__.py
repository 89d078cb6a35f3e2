"""What is running: the flight, its windows, input and the loop."""
