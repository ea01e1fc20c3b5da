"""Times Tidemark beside its peers, as whole processes whose outputs must agree."""
