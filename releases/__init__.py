"""Assembling, importing, judging, publishing and rolling back a release."""
