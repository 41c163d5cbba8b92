"""Each role's typed input and output, and the checks that a schema cannot express."""
