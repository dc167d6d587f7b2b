"""Things with no tag: a cup, a card, a flat hand."""
