"""Whether the stages of a pipeline fit together, and the layout that they need."""
