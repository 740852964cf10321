"""What several features read from text, in the one pass that fills a `Doc` or a `Source`."""
