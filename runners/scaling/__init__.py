"""`quus audit` on many cores or a cluster, in order, and from where it stopped."""
