"""The GM's panels and dialogs: forms, drawn with what the engine says about them."""
