"""From a request to a run that has stopped: refusing it, choosing its run, and driving the pipeline."""
