"""The job: planning, the work on each shard, and the Beam graph that joins them."""
