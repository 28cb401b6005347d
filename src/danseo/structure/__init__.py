"""Cuts lines into statute articles or note sections. Pure functions, the same for every format."""
