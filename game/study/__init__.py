"""Questions answered with figures: tables, sheets, reports and the staircase."""
