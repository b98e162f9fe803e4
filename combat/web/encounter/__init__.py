"""The GM's screen: the bar, the list of figures, dialogs and commands."""
