"""What every part uses: units, colour, errors, the user's folder, and reading and saving files."""
