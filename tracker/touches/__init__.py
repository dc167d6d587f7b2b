"""From candidates to touches with identities: locate, follow, smooth."""
