"""Workbooks become grids. Libraries read them in a separate process, whose memory and time are capped."""
