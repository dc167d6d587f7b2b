"""From candidates to touches with identities: locate, follow, smooth."""

from tracker.touches import compiled

__path__.insert(0, str(compiled.FOLDER))
