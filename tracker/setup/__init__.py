"""Setting a table up while looking at its pictures: aim, light, masks and the guided calibration."""
