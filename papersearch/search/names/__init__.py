"""Finding people: the forms of a name, in letters and by sound."""
