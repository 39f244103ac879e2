"""`quus run`: the problems to ask, the file that the audits go to, and the loop between them."""
