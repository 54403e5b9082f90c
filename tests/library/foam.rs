//! Foam, spray and bubbles, from the host's diffuse particles and from velocities.

use crate::host::*;
use crate::shapes::*;

fn shoot(host: &Host, scenery: impl Fn(Ray) -> Scenery) -> Shot {
    Canvas::new(host, Lens::new(129, 129)).scene(scenery).shoot(|desc| desc.lighting = flat_light())
}

fn add_diffuse(host: &Host, fluid: Body, positions: &[[f32; 3]]) -> Body {
    let body = host.new_actor(fluid.desc.look);
    host.edit(body, |desc| desc.diffuse = true);
    ok(host.push(body, &arrays(positions, 0.1)));
    body
}

#[test]
fn spray_is_white_bubbles_are_absorbed_by_their_depth_and_the_scene_hides_both() {
    on_both(|host| {
        let fluid = host.add(absorber([2.0, 0.0, 0.0]), &block(dvec3(0.0, 0.0, -3.0), DVec3::ONE, 0.0), RADIUS);
        let speck = add_diffuse(host, fluid, &[[0.0, 0.0, -2.0]]);
        let white = 1.0 - (-2.5f32).exp();
        let spray = shoot(host, wall(5.0, BLACK));
        assert_color(spray.color.centre(), Vec3::splat(white).extend(1.0), 0.01, "spray");
        assert_near(spray.depth.centre(), 2.49, 0.02, "the fluid's surface, which spray is no part of");
        assert_eq!(shoot(host, wall(1.5, BLACK)).color.centre(), BLACK);

        ok(host.push(speck, &arrays(&[[0.0, 0.0, -3.0]], 0.1)));
        let bubble = shoot(host, wall(5.0, BLACK)).color.centre();
        assert_color(bubble, vec4(white * (-1.0f32).exp(), white, white, 1.0), 0.03, "a bubble half a unit deep");
        host.restyle(fluid, matte(BLACK));
        assert_eq!(shoot(host, wall(5.0, BLACK)).color.centre(), BLACK, "a bubble shows in opaque fluid");
        ok(host.push(fluid, &arrays(&[], RADIUS)));
        assert_near(shoot(host, wall(5.0, BLACK)).color.centre().y.into(), white.into(), 0.01, "spray without fluid");
    });
}

#[test]
fn only_fluid_that_churns_foams_and_diffuse_particles_take_its_place() {
    on_both(|host| {
        let (positions, mut rng) =
            (block(dvec3(0.0, 0.0, -2.0), dvec3(1.5, 1.5, 0.5), 0.0), fastrand::Rng::with_seed(5));
        let fluid = host.add(FluidLook { foam: 1.0, ..absorber([1.0; 3]) }, &[], RADIUS);
        let whiteness = |velocities: Vec<[f32; 3]>| {
            ok(host.push(fluid, &ParticleArrays { velocities: array(&velocities), ..arrays(&positions, RADIUS) }));
            mean(shoot(host, wall(5.0, BLACK)).color.around([64, 64], 25).map(|color| f64::from(color.x)))
        };
        let churning: Vec<_> = positions.iter().map(|_| point(3.0 * random_vector(&mut rng))).collect();
        assert_eq!(whiteness(vec![[0.0; 3]; positions.len()]), 0.0, "still water foams");
        let (stream, rapids) = (whiteness(vec![[3.0, 0.0, 0.0]; positions.len()]), whiteness(churning.clone()));
        assert!(stream < 0.15 && rapids > 0.6, "a smooth stream is {stream} white, and rapids {rapids}");
        add_diffuse(host, fluid, &[]);
        assert_eq!(whiteness(churning), 0.0, "foam is derived beside the host's own");
    });
}
