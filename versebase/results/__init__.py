"""What experiments found, as tables for the terminal and the report."""
