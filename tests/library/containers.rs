//! Containers clip fluid to their exact walls.

use mizzle::{Container, ContainerShape};

use crate::host::*;
use crate::shapes::*;

const CENTRE: DVec3 = dvec3(0.1, 0.0, -3.0);

fn half_axes() -> DMat3 {
    DMat3::from_rotation_x(0.4) * DMat3::from_rotation_y(0.5) * DMat3::from_diagonal(dvec3(0.6, 0.7, 0.5))
}

fn vessel(shape: ContainerShape) -> Container {
    Container { shape, centre: point(CENTRE), axes: half_axes().as_mat3().to_cols_array(), ..Container::default() }
}

/// Negative inside.
fn outward(container: &Container, at: DVec3) -> f64 {
    let unit = (half_axes().inverse() * (at - CENTRE)).abs();
    let shape = match container.shape {
        ContainerShape::Box => unit.max_element(),
        ContainerShape::Cylinder => unit.x.hypot(unit.z).max(unit.y),
        _ => unit.length(),
    };
    let planes = container.planes.chunks(4).take(container.plane_count as usize);
    planes.map(|plane| -Vec4::from_slice(plane).as_dvec4().dot(at.extend(1.0))).fold(shape - 1.0, f64::max)
}

/// Where a ray enters and leaves, by marching.
fn march(container: &Container, ray: Ray) -> Option<[f64; 2]> {
    let inside =
        || (0..1000).map(|step| 2.0 + 0.002 * f64::from(step)).filter(|&z| outward(container, ray.at(z)) < 0.0);
    Some([inside().next()?, inside().next_back()?])
}

#[test]
fn fluid_that_overfills_a_container_takes_its_shape() {
    on_both(|host| {
        let mut cut = Container { plane_count: 1, ..vessel(ContainerShape::Sphere) };
        cut.planes[..4].copy_from_slice(&[0.0, -2.0, -1.0, -2.6]);
        let body = host.add(water(), &jittered(&block(CENTRE, DVec3::splat(2.2), 0.0)), RADIUS);
        let shapes = [ContainerShape::Box, ContainerShape::Cylinder, ContainerShape::Sphere];
        for (container, surface_downsample) in shapes.map(vessel).into_iter().chain([cut]).zip([1, 2, 1, 2]) {
            host.restyle(body, FluidLook { surface_downsample, ..water() });
            host.edit(body, |desc| desc.container = container);
            let lens = Lens { bounds: [-0.4, 0.4, -0.4, 0.4], ..Lens::new(96, 96) };
            let (shot, rays) = (host.shoot(lens), lens.rays());
            let exact = Picture::from_fn(lens.size, |pixel| march(&container, rays.of(pixel)));
            let (mut thickness, mut errors) = (Vec::new(), Vec::new());
            for pixel in pixels(lens.size) {
                let (z, what) = (shot.depth[pixel], format!("{pixel:?} of {:?}", container.shape));
                assert!(z == 0.0 || outward(&container, rays.of(pixel).at(z)) < 2e-3, "{what} bulges");
                if exact.around(pixel, 4).all(|span| span.is_some()) {
                    let [enter, exit] = exact[pixel].unwrap();
                    // Corners are rounded by less than a particle.
                    assert_near(z, enter, 0.02, &what);
                    errors.push((z - enter).abs());
                    thickness.push(shot.thickness[pixel] / ((exit - enter) * rays.of(pixel).step.length()));
                    if container == vessel(ContainerShape::Sphere) {
                        let normal = Ellipsoid { centre: CENTRE, axes: half_axes() }.normal(rays.of(pixel).at(z));
                        assert!(degrees(shot.normal[pixel], normal) < 1.0, "the normal at {what}");
                    }
                }
            }
            assert_near(mean(errors), 0.0, 0.003, "the mean distance from the wall");
            assert_near(mean(thickness), 1.0, 0.1, "thickness over the chord");
        }
    });
}

#[test]
fn the_free_surface_stays_and_what_has_left_is_drawn_only_if_it_may_spill() {
    on_both(|host| {
        let glass = Container { axes: [0.5, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.5], ..vessel(ContainerShape::Box) };
        let drink = [
            block(CENTRE - 0.75 * DVec3::Y, dvec3(1.0, 0.5, 1.0), 0.0),
            block(dvec3(-1.0, 0.0, -3.0), DVec3::splat(0.2), 0.0),
        ];
        let (body, lens) = (host.add(water(), &drink.concat(), RADIUS), Lens::new(128, 128));
        let (free, spilt, top) = (host.shoot(lens), [27, 64], [67, 81]);
        for spills in [false, true] {
            host.edit(body, |desc| desc.container = Container { spills, ..glass });
            let shot = host.shoot(lens);
            assert!(free.depth[spilt] > 0.0 && (shot.depth[spilt] > 0.0) == spills);
            assert!(free.depth[top] > 2.7 && shot.depth[[67, 64]] == 0.0);
            assert_near(shot.depth[top], free.depth[top], 0.02, "the free surface");
            assert_near(shot.depth[[67, 98]], 2.5, 1e-3, "the wall");
        }
        let flat = ActorDesc { container: Container { axes: [0.0; 9], ..glass }, ..body.desc };
        refused(call!(mizzle_actor_update(host.context, body.actor, &flat)), Status::InvalidArgument, "container.axes");
    });
}

#[test]
fn fluid_beside_a_contained_one_is_unchanged_before_an_endless_sky() {
    let lens = Lens { far: f64::INFINITY, ..Lens::new(192, 96) };
    on_both(|host| {
        let contained = host.add(water(), &block(CENTRE, DVec3::splat(0.3), 0.0), RADIUS);
        host.add(water(), &block(dvec3(2.5, 0.0, -3.0), DVec3::splat(0.4), 0.0), RADIUS);
        let free = host.shoot(lens);
        host.edit(contained, |desc| desc.container = vessel(ContainerShape::Box));
        let beside = host.shoot(lens);
        let pixel = free.covered().into_iter().filter(|[_, y]| *y == 48).nth_back(5).unwrap();
        assert!(pixel[0] > 150, "{pixel:?} is not far from the axis");
        assert_color(beside.color[pixel], free.color[pixel], 0.004, "the colour");
    });
}
