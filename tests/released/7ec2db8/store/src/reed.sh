# Implements §reed, after Round 1.
beat() { :; }
