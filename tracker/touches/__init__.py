"""From blobs in millimetres to touches with identities."""
