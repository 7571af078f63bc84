"""The work behind those commands that join several stages, or run another program."""
