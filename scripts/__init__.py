"""Setting up, recipes for the shipped files, measurements and screenshots."""
