# Traces and profiles.
