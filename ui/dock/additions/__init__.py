"""Two further methods: neighbours that change together, and reusing a typology."""
