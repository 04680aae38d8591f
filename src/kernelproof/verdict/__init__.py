"""What an argument is, and the one function that turns it into a verdict."""
