//! A host's own shading function for a look.

use std::sync::Arc;

use naga::valid::{Capabilities, ValidationFlags, Validator};

use super::{Texture, unique_id};
use crate::error::{Error, Result, check_finite, ensure};
use crate::shaders::{self, CUSTOM_PARAMETERS, Shader};

/// The most bytes of WGSL in a shading function's source.
pub const MAX_SHADING_BYTES: usize = 65536;
/// The textures of a shading function.
pub const SHADING_TEXTURES: usize = 4;

/// The shaders that a host's function is linked into.
const TEMPLATES: [&Shader; 2] = [&shaders::IMPOSTOR_SHADE_CUSTOM, &shaders::FLUID_SHADE_CUSTOM];

/// WGSL that has `fn shade(surface: Surface) -> vec4f`, and what that reads. See `docs/custom-shading.md`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shading<'a> {
    /// It is compiled only when it differs from the look's last.
    pub source: &'a str,
    /// Up to 16, for `parameter(index)`. The rest are zero.
    pub parameters: &'a [[f32; 4]],
    /// For `sample_texture(index, uv, mip)`. One that is none reads as zero.
    pub textures: [Texture; SHADING_TEXTURES],
}

/// A host's WGSL, known to compile.
#[derive(Debug)]
pub struct Function {
    /// Differs between any two.
    pub id: u64,
    text: String,
}

impl Function {
    /// The whole module for a template. The host's text comes first, so that messages have its own line numbers.
    pub fn link(&self, template: &Shader) -> String {
        self.before(template.source)
    }

    pub(crate) fn before(&self, template: &str) -> String {
        format!("{}\n{template}", self.text)
    }

    /// Checks the source against every template.
    pub fn new(source: &str) -> Result<Self> {
        let length = source.len();
        ensure!(
            length <= MAX_SHADING_BYTES,
            LimitExceeded,
            "shading.source has {length} bytes, but the limit is {MAX_SHADING_BYTES}"
        );
        let function = Self { id: unique_id(), text: source.into() };
        TEMPLATES.iter().try_for_each(|template| function.check(template))?;
        Ok(function)
    }

    fn check(&self, template: &Shader) -> Result<()> {
        let linked = self.link(template);
        let module = naga::front::wgsl::parse_str(&linked).map_err(|error| {
            self.fault(error.labels().map(|(span, _)| span), error.emit_to_string_with_path(&linked, "shading.source"))
        })?;
        Validator::new(ValidationFlags::all(), Capabilities::default() | Capabilities::IMMEDIATES)
            .validate(&module)
            .map_err(|error| {
                self.fault(
                    error.spans().map(|(span, _)| *span),
                    error.emit_to_string_with_path(&linked, "shading.source"),
                )
            })?;

        let bindings = module.global_variables.iter().filter(|(_, global)| global.space != naga::AddressSpace::Private);
        let mut declared = bindings.map(|(handle, _)| module.global_variables.get_span(handle));
        let mut switches = module.overrides.iter().map(|(handle, _)| module.overrides.get_span(handle));
        let named_by_host = |name: &String| name.starts_with("mizzle_") && self.text.contains(name);
        let mut names = module
            .global_variables
            .iter()
            .map(|(_, global)| &global.name)
            .chain(module.functions.iter().map(|(_, function)| &function.name));
        ensure!(
            module.entry_points.len() == 1
                && !declared.any(|span| self.holds(span))
                && !switches.any(|span| self.holds(span)),
            InvalidArgument,
            "shading.source declares a binding, an override or an entry point; read parameter() and \
             sample_texture() instead"
        );
        ensure!(
            !names.any(|name| name.as_ref().is_some_and(named_by_host)),
            InvalidArgument,
            "shading.source uses a name that begins with mizzle_, which is Mizzle's own; choose another"
        );
        Ok(())
    }

    fn holds(&self, span: naga::Span) -> bool {
        span.to_range().is_some_and(|range| range.start <= self.text.len())
    }

    /// The compiler's message, unless it is only about how Mizzle's part calls the host's.
    fn fault(&self, mut spans: impl Iterator<Item = naga::Span>, message: String) -> Error {
        Error::InvalidArgument(if spans.any(|span| self.holds(span)) {
            message.trim_end().into()
        } else {
            let cause = message.lines().next().unwrap_or_default();
            format!("shading.source must close every bracket and have `fn shade(surface: Surface) -> vec4f`: {cause}")
        })
    }
}

/// A look's shading, as it is kept.
#[derive(Debug)]
pub(crate) struct Custom {
    pub function: Arc<Function>,
    pub parameters: [[f32; 4]; CUSTOM_PARAMETERS as usize],
    pub textures: [Texture; SHADING_TEXTURES],
}

impl Custom {
    pub(super) fn new(shading: &Shading, last: Option<&Self>) -> Result<Self> {
        let count = shading.parameters.len();
        ensure!(
            count <= CUSTOM_PARAMETERS as usize,
            LimitExceeded,
            "shading.parameters holds {count} vectors, but the limit is {CUSTOM_PARAMETERS}"
        );
        check_finite("shading.parameters", shading.parameters.as_flattened())?;
        // Editors on Windows begin a file with a byte order mark.
        let source = shading.source.trim_start_matches('\u{feff}');
        let function = match last.filter(|last| last.function.text == source) {
            Some(last) => last.function.clone(),
            None => Arc::new(Function::new(source)?),
        };
        let parameters = std::array::from_fn(|index| shading.parameters.get(index).copied().unwrap_or_default());
        Ok(Self { function, parameters, textures: shading.textures })
    }
}
