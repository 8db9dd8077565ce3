"""What a user would run without pcarank. Nothing here imports it."""
