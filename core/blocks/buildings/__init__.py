"""From the footprints of several surveys to one stock of buildings, each with a kind."""
