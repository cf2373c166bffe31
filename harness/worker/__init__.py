"""The process that runs scripts, in the user's own interpreter."""
