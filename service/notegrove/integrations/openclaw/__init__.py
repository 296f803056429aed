"""Installs the plugin into OpenClaw, and takes over Cortex Memory's settings."""
