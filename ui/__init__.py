"""What a person sees or calls."""
