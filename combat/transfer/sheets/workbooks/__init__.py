"""Workbooks become grids. Libraries read them in a process of its own, whose memory and time are capped."""
