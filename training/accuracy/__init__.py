"""The figures of `docs/accuracy.md` that need only the public API and the `twintouch` command."""
