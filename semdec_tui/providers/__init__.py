"""From a request to a stream of reasoning and answer text."""
