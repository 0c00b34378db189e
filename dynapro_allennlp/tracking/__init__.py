"""`dynapro track`: files in and results out, in this process or on Ray."""
