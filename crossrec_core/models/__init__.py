"""Everything that is fitted: embeddings, the common space, kernels and recommenders."""
