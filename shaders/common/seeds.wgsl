// Seeds are the particles that are drawn first, to hide the rest: the nearest in each cell of about their own radius.

import package::common::grid::{cell_under, grid_at, level_within};
import package::common::job::{job, pixels_per_unit, project};
import package::common::particles::Particle;

fn seed_depth(particle: Particle) -> f32 {
    return max(particle.centre.z, job.near.x);
}

fn seed_cell(particle: Particle) -> u32 {
    let z = seed_depth(particle);
    let level = clamp(level_within(particle.drawn_radius * pixels_per_unit(z)), job.finest_level, job.coarsest_level);
    return cell_under(grid_at(level), project(vec3f(particle.centre.xy, z)));
}
