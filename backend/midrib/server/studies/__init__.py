"""The perception study: groups pick among rungs, in contexts that rotate by round."""
