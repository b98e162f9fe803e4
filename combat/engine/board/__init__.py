"""What follows from where the figures stand: lines of fire, fog, movement and areas."""
