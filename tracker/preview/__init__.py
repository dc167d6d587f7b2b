"""What a person is shown of each camera: its pictures, and the outlines of what it found."""
