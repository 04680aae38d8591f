"""What a reader knows at each display, and so what each of its steps claims."""
