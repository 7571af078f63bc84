"""What any of our processes needs: its command line, output, children and workers."""
