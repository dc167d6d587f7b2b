"""Teaching a table: real hands in, a score that suits this rig out. See `docs/teaching.md`."""
