"""The HTTP surface: routes, guards and limits on requests, the Cortex tools and the explorer page."""
