"""One file for each kind of request, with the types that both sides of the pipe use."""
