//! Tells when a sky's look has changed. Sky materials do not signal that.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::Material;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::lighting::toward;
use super::sky::SeenSky;
use crate::convert::{linear, mat3};

/// A direction counts for this much, beside a colour.
const DIRECTION_WEIGHT: f32 = 0.25;
/// How far a number may drift, as a share of itself or of `SMALL`.
const TOLERANCE: f32 = 0.04;
const SMALL: f32 = 0.25;

pub struct Fingerprint {
    /// These may drift a little before that shows.
    numbers: Vec<f32>,
    hashes: Vec<u32>,
}

impl Fingerprint {
    pub fn of(sky: &SeenSky) -> Self {
        let mut this = Self { numbers: vec![sky.energy], hashes: Vec::new() };
        this.numbers.extend((mat3(sky.orientation) * DIRECTION_WEIGHT).to_cols_array());
        for sun in &sky.suns {
            let values = [toward(sun) * DIRECTION_WEIGHT, sky.units.color(sun, 1.0)];
            this.numbers.extend(values.iter().flat_map(glam::Vec3::to_array));
        }
        sky.material.iter().for_each(|material| this.add_material(material));
        this
    }

    pub fn is_close(&self, other: &Self) -> bool {
        let differ = |(a, b): (&f32, &f32)| (a - b).abs() > TOLERANCE * a.abs().max(SMALL);
        self.hashes == other.hashes
            && self.numbers.len() == other.numbers.len()
            && !self.numbers.iter().zip(&other.numbers).any(differ)
    }

    fn add_material(&mut self, material: &Gd<Material>) {
        let code = material.get("shader").try_to::<Gd<Object>>().map_or(0, |shader| shader.get("code").hash_u32());
        self.hashes.push(code);
        for name in property_names(material, code).iter() {
            let value = material.get(name);
            match value.get_type() {
                VariantType::FLOAT => self.numbers.push(value.to()),
                VariantType::COLOR => self.numbers.extend(linear(value.to()).to_array()),
                VariantType::VECTOR2 => self.numbers.extend(value.to::<Vector2>().to_array()),
                VariantType::VECTOR3 => self.numbers.extend(value.to::<Vector3>().to_array()),
                _ => self.hashes.push(value.hash_u32()),
            }
        }
    }
}

/// Listing a shader's parameters waits for the render thread, so it is done once for each text of the shader.
fn property_names(material: &Gd<Material>, code: u32) -> Rc<[String]> {
    type Names = FxHashMap<InstanceId, (u32, Rc<[String]>)>;
    thread_local!(static KNOWN: RefCell<Names> = RefCell::default());
    KNOWN.with_borrow_mut(|known| {
        known.retain(|id, (listed, _)| id.lookup_validity() && (*id != material.instance_id() || *listed == code));
        let list = || material.get_property_list().iter_shared().map(|it| it.at("name").to_string()).collect();
        known.entry(material.instance_id()).or_insert_with(|| (code, list())).1.clone()
    })
}
