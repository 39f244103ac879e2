"""The trusted part of the `recursion` task: states, and the working between them."""
