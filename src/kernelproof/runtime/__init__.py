"""Worker processes, which enforce the limits on time and memory, and the jobs that they do."""
