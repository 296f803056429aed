"""The tools of Cortex Memory, with its arguments and reply shapes, over the same engine."""
