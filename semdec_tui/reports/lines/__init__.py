"""A report as styled lines, for a terminal and the Results screen."""
