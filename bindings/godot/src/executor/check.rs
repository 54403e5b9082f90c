//! Puts each of the core's shaders through Godot and the driver.

use godot::classes::rendering_device::{DataFormat, TextureUsageBits as Usage};
use mizzle::plan::{Blending, Call, DepthTest, Draw, Function, Groups, Need, Pass, Plan, Slot, Step, Target, Vertices};
use mizzle::shaders::{Resource, Shader, Switches};
use mizzle::{Camera, Frame, Images, Result, Viewport};

use super::{Executor, Image, Store, TextureDesc};

/// Completes a template, and calls nothing.
const SHADING: &str = "fn shade(surface: Surface) -> vec4f { return surface.lit; }";

impl Executor {
    /// Builds and binds a shader with all its switches off, and with all on. Its commands are indirect and empty,
    /// since no shader is written to run on nothing.
    pub fn check(&mut self, shader: &'static Shader) -> Result<()> {
        let pixel = |format, usage| TextureDesc::new(format, [1, 1], usage).create("check", &[]);
        let color = pixel(DataFormat::R16G16B16A16_SFLOAT, Usage::COLOR_ATTACHMENT_BIT)?;
        let depth = pixel(DataFormat::D32_SFLOAT, Usage::DEPTH_STENCIL_ATTACHMENT_BIT)?;
        let [color_target, depth_target] = [&color, &depth].map(|texture| Some(Image(texture.rid())));
        let frame = Frame::new(Camera::default(), Images { color_target, depth_target, ..Images::default() });

        let function = shader.is_template().then(|| Function::new(SHADING)).transpose()?.map(Into::into);
        let all = shader.switches.iter().fold(Switches::default(), |all, &(_, switch)| all | switch);
        let step = |switches| {
            let call = Call { shader, switches, argument: 0, function: function.clone() };
            let draw = Draw {
                vertices: Vertices::Indirect(Resource::Indirect, 0),
                area: Viewport { x: 0, y: 0, width: 1, height: 1 },
                target: shader.has_color.then_some(Target::Host(Slot::ColorTarget)),
                blending: Blending::Over,
                depth: Some(DepthTest { reversed: true, write: true }),
            };
            let groups = Groups::Indirect(Resource::Indirect, 0);
            if shader.draws { Step::Draw(call, draw) } else { Step::Dispatch(call, groups) }
        };
        let plan = Plan {
            needs: vec![(Resource::Indirect, Need::Buffer(16))],
            passes: vec![Pass { name: "check", steps: vec![step(Switches::default()), step(all)] }],
        };
        self.run(&plan, &mut Store::default(), &mut Store::default(), &frame)
    }
}
