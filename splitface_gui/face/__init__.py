"""Where the face is: finding, tracking, the 21 points, alignment and segment boxes."""
