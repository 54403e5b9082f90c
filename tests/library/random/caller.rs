//! Makes a call's arguments, spoils some, and judges the result by what was spoilt.

use std::mem::MaybeUninit;
use std::sync::Mutex;

use bytemuck::Pod;

use crate::host::*;

#[derive(Clone, Copy)]
pub enum Kind {
    View,
    Lens,
    Actor,
    Look,
    Texture,
}

impl Kind {
    /// Each comes before those that it may name.
    pub const ALL: [Self; 5] = [Self::View, Self::Lens, Self::Actor, Self::Look, Self::Texture];

    pub fn destroy(self, context: Context, id: u64) -> Status {
        match self {
            Self::View => mizzle_view_destroy(context, bytemuck::cast(id)),
            Self::Lens => mizzle_lens_destroy(context, bytemuck::cast(id)),
            Self::Actor => mizzle_actor_destroy(context, bytemuck::cast(id)),
            Self::Look => mizzle_look_destroy(context, bytemuck::cast(id)),
            Self::Texture => mizzle_texture_destroy(context, bytemuck::cast(id)),
        }
    }
}

/// What one case has made, which its threads share.
pub struct Handles {
    live: [Mutex<Vec<u64>>; 5],
    /// Stale, foreign or made up.
    bad: Mutex<Vec<u64>>,
    seed: u64,
    log: Mutex<Vec<(&'static str, Status)>>,
}

impl Handles {
    pub fn new(stranger: &Host, seed: u64) -> Self {
        stranger.clear();
        let body = stranger.add(water(), &[], 1.0);
        let foreign = [bytemuck::cast(body.actor), bytemuck::cast(body.desc.look), bytemuck::cast(stranger.view())];
        let bad = Mutex::new([foreign, [0, 1 << 63, u64::MAX]].concat());
        Self { live: Default::default(), bad, seed, log: Mutex::default() }
    }

    pub fn live(&self, kind: Kind) -> Vec<u64> {
        self.live[kind as usize].lock().unwrap().clone()
    }

    pub fn forget(&self, kind: Kind, id: u64) {
        self.live[kind as usize].lock().unwrap().retain(|&live| live != id);
        self.bad.lock().unwrap().push(id);
    }

    pub fn destroy_all(&self, context: Context) {
        for kind in Kind::ALL {
            self.live(kind).into_iter().for_each(|id| ok(kind.destroy(context, id)));
        }
    }
}

impl Drop for Handles {
    fn drop(&mut self) {
        if std::thread::panicking() {
            println!("MIZZLE_SEED={} failed after {:?}", self.seed, self.log.get_mut());
        }
    }
}

/// What must become of the call that is being made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    Succeeds,
    Either,
    Fails,
}

pub struct Caller<'a> {
    pub rng: fastrand::Rng,
    pub handles: &'a Handles,
    context: Context,
    /// What a call must do at best: with other threads, any handle may be destroyed meanwhile.
    best: Fate,
    fate: Fate,
}

const FLOATS: [f32; 14] =
    [f32::NAN, f32::INFINITY, f32::MAX, 1e30, 1e17, 1e6, 100.0, 3.0, 1.0, 0.5, 0.01, 1e-6, 1e-17, 1e-30];
const INTEGERS: [u32; 10] = [0, 0, 1, 2, 3, 4, 8, 255, 65_536, u32::MAX];

impl<'a> Caller<'a> {
    pub fn new(context: Context, handles: &'a Handles, seed: u64, alone: bool) -> Self {
        let best = if alone { Fate::Succeeds } else { Fate::Either };
        Self { rng: fastrand::Rng::with_seed(seed), handles, context, best, fate: best }
    }

    pub fn one_in(&mut self, chances: u32) -> bool {
        self.rng.u32(..chances) == 0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    pub fn expect(&mut self, fate: Fate) {
        self.fate = self.fate.max(fate);
    }

    /// Now and then true, which gives the call this fate.
    pub fn errs(&mut self, chances: u32, fate: Fate) -> bool {
        let errs = self.one_in(chances);
        self.expect(if errs { fate } else { Fate::Succeeds });
        errs
    }

    pub fn wild_float(&mut self) -> f32 {
        self.pick(&FLOATS) * self.pick(&[1.0, 1.0, -1.0])
    }

    pub fn context(&mut self) -> Context {
        if self.errs(60, Fate::Fails) { Context::default() } else { self.context }
    }

    /// Mostly a live handle.
    pub fn handle<T: Pod>(&mut self, kind: Kind) -> T {
        self.handle_or(kind, Fate::Fails)
    }

    /// `fate` is that of a call with a bad one.
    pub fn handle_or<T: Pod>(&mut self, kind: Kind, fate: Fate) -> T {
        let mut choices = self.handles.live(kind);
        if choices.is_empty() || self.one_in(12) {
            self.expect(fate);
            choices = self.handles.bad.lock().unwrap().clone();
            choices.extend(self.handles.live(Kind::ALL[(kind as usize + 1) % 5]));
        }
        bytemuck::cast(self.pick(&choices))
    }

    /// Overwrites any four bytes of a value that holds no pointer.
    ///
    /// # Safety
    /// `value` is writable, and is not read as a `T` afterwards.
    pub unsafe fn spoil<T>(&mut self, value: *mut T) {
        let word = if self.rng.bool() { self.wild_float().to_bits() } else { self.pick(&INTEGERS) };
        self.expect(Fate::Either);
        // SAFETY: the word is inside the value.
        unsafe { value.cast::<u32>().add(self.rng.usize(..size_of::<T>() / 4)).write_unaligned(word) };
    }

    /// Lends a descriptor that holds no pointer, often spoilt.
    pub fn plain<T>(&mut self, desc: T, call: impl FnOnce(&mut Self, *const T) -> Status) -> Status {
        let mut desc = MaybeUninit::new(desc);
        while self.one_in(3) {
            // SAFETY: it is lent only as bytes.
            unsafe { self.spoil(desc.as_mut_ptr()) };
        }
        let pointer = self.sized(&mut desc);
        call(self, pointer)
    }

    /// A descriptor's address, or null, or that of one with the wrong size.
    pub fn sized<T>(&mut self, desc: &mut MaybeUninit<T>) -> *const T {
        if self.errs(50, Fate::Fails) {
            let wrong = self.pick(&[0, size_of::<T>() as u32 - 4, size_of::<T>() as u32 + 8, u32::MAX]);
            // SAFETY: every descriptor begins with its size.
            unsafe { desc.as_mut_ptr().cast::<u32>().write(wrong) };
        }
        if self.errs(50, Fate::Fails) { std::ptr::null() } else { desc.as_ptr() }
    }

    /// Lends an output and its size, or null, or the wrong size.
    pub fn filled<T>(&mut self, call: impl FnOnce(*mut T, usize) -> Status) -> Status {
        let (mut value, size) = (MaybeUninit::uninit(), size_of::<T>() - 4 * usize::from(self.errs(10, Fate::Either)));
        call(if self.errs(10, Fate::Fails) { std::ptr::null_mut() } else { value.as_mut_ptr() }, size)
    }

    /// Lends the address of a new handle, or null, and keeps what is made.
    pub fn made<T: Pod>(&mut self, kind: Kind, call: impl FnOnce(*mut T) -> Status) -> Status {
        let mut id = 0u64;
        let status = call(if self.errs(50, Fate::Fails) { std::ptr::null_mut() } else { (&raw mut id).cast() });
        assert_eq!(id != 0, status == Status::Ok, "a handle must be given exactly when the call succeeds");
        self.handles.live[kind as usize].lock().unwrap().extend((id != 0).then_some(id));
        status
    }

    /// Ends a call.
    #[track_caller]
    pub fn judge(&mut self, name: &'static str, status: Status) {
        use Status::{InvalidArgument, InvalidHandle, LimitExceeded, Unsupported};
        self.handles.log.lock().unwrap().push((name, status));
        let (fate, message) = (std::mem::replace(&mut self.fate, self.best), last_error());
        match status {
            Status::Ok => assert_ne!(fate, Fate::Fails, "{name} took a bad argument"),
            InvalidArgument | InvalidHandle | Unsupported | LimitExceeded => {
                assert!(fate != Fate::Succeeds && !message.is_empty(), "{name} was refused: {message}");
            }
            _ => panic!("{name} gave {status:?}: {message}"),
        }
    }
}
