// Both clamp to the edge.

@group(0) @binding(33) var linear_sampler: sampler;
@group(0) @binding(34) var nearest_sampler: sampler;
