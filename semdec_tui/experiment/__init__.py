"""Tables, stimuli, prompts, trials and the events of a run. Nothing here does I/O."""
