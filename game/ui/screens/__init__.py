"""What takes the place of the flight: menus, help and the drill."""
