"""Setting a table up while looking at its pictures: focus, light and masks."""
