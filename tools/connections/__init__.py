"""Lines of text to and from a process, whatever protocol they carry."""
