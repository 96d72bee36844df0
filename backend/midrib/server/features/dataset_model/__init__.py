"""A dataset's own model learns from its finished pictures, and proposes for the rest."""
