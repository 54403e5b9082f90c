//! Stereo: one record call for each layer.

use mizzle::SoftLook;

use crate::host::*;
use crate::shapes::*;

#[test]
fn each_layer_of_a_stereo_target_equals_its_own_single_view() {
    on_both(|host| {
        still_life(host);
        host.add(SoftLook::default(), &[[-0.6, -0.3, -2.0]], 0.5);
        let eyes =
            [-0.032, 0.032].map(|x| Lens { eye: dvec3(x, 0.0, 0.0), target: dvec3(x, 0.0, -1.0), ..Lens::new(96, 72) });
        let singles = eyes.map(|eye| Canvas::new(host, eye).scene(|_| Some((eye.far, GREEN))).shoot(|_| ()).color);
        assert!(singles[0] != singles[1]);

        let [color, depth] = [Format::R16G16B16A16_SFLOAT, Format::D32_SFLOAT]
            .map(|format| Image::new(host.gpu, Spec { layers: 2, ..Spec::new(format, eyes[0].size) }));
        let descs = [0, 1].map(|layer| {
            for (image, value) in [(&color, GREEN), (&depth, Vec4::ONE)] {
                image.part.set((layer, 0));
                image.write(|_| value);
            }
            let (view, camera) = (host.view(), eyes[layer as usize].camera());
            RecordDesc {
                view,
                camera,
                color_target: color.describe(),
                depth_target: depth.describe(),
                ..defaults(mizzle_record_desc_init)
            }
        });
        host.run(&descs);
        for (single, layer) in singles.iter().zip(0..) {
            color.part.set((layer, 0));
            assert!(color.read() == *single, "layer {layer} differs");
        }
    });
}
