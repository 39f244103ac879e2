"""Order things from statements about pairs. It is the worked example of a task that reads its own notation."""
