"""Reading and writing users' files, with errors that name the place and the cause."""
