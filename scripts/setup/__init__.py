"""Making the virtual environment, and checking the pins and the installed package."""
