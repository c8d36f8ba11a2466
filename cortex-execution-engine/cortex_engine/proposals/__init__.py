"""Facts that a run holds in its scratch pool until someone lets them into an org's."""
