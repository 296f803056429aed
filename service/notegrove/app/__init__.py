"""The life of a process: starts it, wires it from the settings, runs its workers and timers, and stops it."""
