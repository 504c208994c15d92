"""From the user's layers to clean, dated shapes in true metres."""
