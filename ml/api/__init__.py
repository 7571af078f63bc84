"""What `versebase` calls: running an experiment, and applying the model that it saved."""
