"""From records to audits: on many cores or a cluster, in order, and from where an audit stopped."""
