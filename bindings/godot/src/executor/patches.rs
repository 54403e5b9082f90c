//! The changes to naga's SPIR-V that Godot needs.

use spirv::{Decoration, Op, StorageClass};

/// Godot wants exactly as many bytes of push constants as it reflects, and some versions round that up to this.
pub const PUSH_BYTES: u32 = 16;

const HEADER_WORDS: usize = 5;
/// The word of the header that holds one more than the greatest id.
const BOUND: usize = 3;

type Instruction = (Op, Vec<u32>);

struct Module {
    header: Vec<u32>,
    instructions: Vec<Instruction>,
}

pub fn patch(words: &[u32]) -> Vec<u32> {
    let (header, mut rest) = words.split_at(HEADER_WORDS);
    let mut module = Module { header: header.to_vec(), instructions: Vec::new() };
    while let Some(head) = rest.first() {
        let (words, op) = (rest.split_off(..(head >> 16) as usize), Op::from_u32(head & 0xffff));
        module.instructions.push(op.zip(words.map(|words| words[1..].to_vec())).expect("naga writes valid SPIR-V"));
    }
    module.pad_push_constants();
    module.select_components();
    module.store_initial_values();
    let encode =
        |(op, operands): Instruction| [(operands.len() as u32 + 1) << 16 | op as u32].into_iter().chain(operands);
    module.header.into_iter().chain(module.instructions.into_iter().flat_map(encode)).collect()
}

impl Module {
    fn position(&self, op: Op, test: impl Fn(&[u32]) -> bool) -> Option<usize> {
        self.instructions.iter().position(|(known, operands)| *known == op && test(operands))
    }

    fn new_id(&mut self) -> u32 {
        self.header[BOUND] += 1;
        self.header[BOUND] - 1
    }

    /// The id of a type or a constant, which is added if it is new. `result` is that id's place among the operands.
    fn declare(&mut self, op: Op, result: usize, others: &[u32]) -> u32 {
        let with = |id| [&others[..result], &[id], &others[result..]].concat();
        if let Some(known) = self.position(op, |operands| operands == with(operands[result])) {
            return self.instructions[known].1[result];
        }
        let (id, end) = (self.new_id(), self.position(Op::Function, |_| true).expect("a shader has a function"));
        self.instructions.insert(end, (op, with(id)));
        id
    }

    /// Gives the block around the one `u32` a second member, which ends at [`PUSH_BYTES`].
    fn pad_push_constants(&mut self) {
        let is_pushed = |block: u32| {
            self.position(Op::TypePointer, |pointer| pointer[1..] == [StorageClass::PushConstant as u32, block])
                .is_some()
        };
        let Some(block) = self.position(Op::TypeStruct, |block| is_pushed(block[0])) else { return };
        let operands = &mut self.instructions[block].1;
        operands.push(operands[1]);
        let id = operands[0];
        let first = self.position(Op::MemberDecorate, |it| it[0] == id).expect("a block's member has an offset");
        self.instructions.insert(first, (Op::MemberDecorate, vec![id, 1, Decoration::Offset as u32, PUSH_BYTES - 4]));
    }

    /// Godot's optimiser overlooks a local variable's initial value: if one branch alone stores to the variable, all
    /// that follows may get that value. A store in place of the initial value keeps it from that.
    fn store_initial_values(&mut self) {
        let mut stores = Vec::new();
        for (op, mut operands) in std::mem::take(&mut self.instructions) {
            match (op, &operands[..]) {
                (Op::Variable, &[_, id, class, value]) if class == StorageClass::Function as u32 => {
                    stores.push((Op::Store, vec![id, value]));
                    operands.pop();
                }
                // A function's variables come before all else in it.
                (Op::Variable, _) => {}
                _ => self.instructions.append(&mut stores),
            }
            self.instructions.push((op, operands));
        }
    }

    /// Replaces each dynamic index into a vector, of which Godot's optimiser prints a complaint, with selections.
    fn select_components(&mut self) {
        if self.position(Op::VectorExtractDynamic, |_| true).is_none() {
            return;
        }
        let (boolean, unsigned) = (self.declare(Op::TypeBool, 0, &[]), self.declare(Op::TypeInt, 0, &[32, 0]));
        let numbers = [0, 1, 2, 3].map(|number| self.declare(Op::Constant, 1, &[unsigned, number]));
        while let Some(at) = self.position(Op::VectorExtractDynamic, |_| true) {
            let [scalar, result, vector, index] = self.instructions[at].1[..] else { unreachable!("it has four") };
            let (length, mut chosen) = (self.length(vector), self.new_id());
            let mut steps = vec![(Op::CompositeExtract, vec![scalar, chosen, vector, 0])];
            for place in 1..length {
                let (component, matches) = (self.new_id(), self.new_id());
                let next = if place + 1 == length { result } else { self.new_id() };
                steps.extend([
                    (Op::CompositeExtract, vec![scalar, component, vector, place]),
                    (Op::IEqual, vec![boolean, matches, index, numbers[place as usize]]),
                    (Op::Select, vec![scalar, next, matches, component, chosen]),
                ]);
                chosen = next;
            }
            self.instructions.splice(at..=at, steps);
        }
    }

    /// A value's instruction begins with its type and its id.
    fn length(&self, vector: u32) -> u32 {
        let makers = self.instructions.iter().filter(|(op, it)| *op != Op::TypeVector && it.get(1) == Some(&vector));
        let kind = makers.filter_map(|(_, maker)| self.position(Op::TypeVector, |kind| kind[0] == maker[0])).next();
        self.instructions[kind.expect("a vector has a type")].1[2]
    }
}
