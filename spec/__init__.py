"""The shared vocabulary: recipes, tasks, policies, thresholds and release manifests."""
