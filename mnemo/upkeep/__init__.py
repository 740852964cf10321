"""The mechanical half of keeping a vault. An agent supplies the judgement; no model is called."""
