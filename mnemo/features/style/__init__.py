"""The style of prose: lengths, terminology and repetition."""
