//! What scripts and the render thread hand each other: views and tickets one way, statistics and errors the other.
//! Its lock is never held while anything is drawn.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use parking_lot::Mutex;

use crate::capi::{Context, Device, HostImage, Views};
use crate::error::{Error, Result, ensure, stale_handle};
use crate::plan::Planner;
use crate::scene::unique_id;
use crate::{Frame, Limits, Snapshot, Stats, View, ViewDesc};

const MAX_TICKETS: usize = 1024;
/// Each may hold a copy of all particles.
const MAX_COMMITS: usize = 16;
const MAX_IDLE_FRAMES: u32 = 8;

static CURRENT: Mutex<Option<(Context, Arc<Mutex<Outbox>>)>> = Mutex::new(None);

/// The newest context, which may have been destroyed, and its outbox.
pub(super) fn current() -> Option<(Context, Arc<Mutex<Outbox>>)> {
    CURRENT.lock().clone()
}

/// Makes a context the current one, and gives it and the one before it.
pub(super) fn open() -> (Context, Option<Context>) {
    let outbox = Arc::new(Mutex::new(Outbox::new()));
    let context = Context::new(Device::Unity(outbox.clone()));
    (context, CURRENT.lock().replace((context, outbox)).map(|(replaced, _)| replaced))
}

/// All that a render event needs.
pub(super) struct Picture {
    pub view: View,
    pub desc: ViewDesc,
    pub snapshot: Snapshot,
    /// With Unity's native pointers in place of Vulkan's handles.
    pub frame: Frame<HostImage>,
    pub warms_up: bool,
}

struct Ticket {
    number: u64,
    picture: Arc<Picture>,
    has_run: bool,
    /// The frames with events since it was passed over or last ran.
    idle_frames: u32,
}

pub(super) struct Outbox {
    views: BTreeMap<View, (ViewDesc, Stats)>,
    /// Oldest first.
    tickets: VecDeque<Ticket>,
    /// Lower numbers are of an earlier context or device.
    first_number: u64,
    error: Option<Error>,
    /// Those of every Vulkan device, until the render thread has told better.
    pub limits: Limits,
    /// The views and stages that have been warmed up since scripts asked for it, if they have.
    pub warmed: Option<BTreeSet<(View, u8)>>,
}

impl Outbox {
    fn new() -> Self {
        let limits = Planner::new(4096, 128 << 20).limits();
        Self {
            views: BTreeMap::new(),
            tickets: VecDeque::new(),
            first_number: unique_id(),
            error: None,
            limits,
            warmed: None,
        }
    }

    /// Keeps a picture, and gives the number of its ticket.
    pub fn add(&mut self, view: View, snapshot: Snapshot, frame: Frame<HostImage>) -> Result<u64> {
        let (number, desc) = (unique_id(), self.entry(view)?.0);
        let warms_up = self.warmed.as_mut().is_some_and(|warmed| warmed.insert((view, frame.stages.bits())));
        let picture = Arc::new(Picture { view, desc, snapshot, frame, warms_up });
        self.tickets.push_back(Ticket { number, picture, has_run: false, idle_frames: 0 });
        while self.tickets.len() > MAX_TICKETS || self.commits() > MAX_COMMITS {
            self.tickets.pop_front();
        }
        Ok(number)
    }

    fn commits(&self) -> usize {
        let commits = self.tickets.iter().map(|ticket| &ticket.picture.snapshot.actors);
        1 + commits.clone().zip(commits.skip(1)).filter(|(older, newer)| !Arc::ptr_eq(older, newer)).count()
    }

    /// The picture of a ticket whose event is running, if there is one to draw.
    pub fn run(&mut self, number: u64) -> Result<Option<Arc<Picture>>> {
        let Some(ticket) = self.tickets.iter_mut().find(|ticket| ticket.number == number) else {
            ensure!(
                number < self.first_number,
                InvalidHandle,
                "a render event's ticket has expired; prepare the picture anew in each frame"
            );
            return Ok(None);
        };
        (ticket.has_run, ticket.idle_frames) = (true, 0);
        let picture = ticket.picture.clone();
        // Letting go of the last frame's commit at once lets the scene reuse its memory for the next push.
        self.tickets.retain(|old| {
            !(old.number < number && old.has_run && old.idle_frames > 0 && old.picture.view == picture.view)
        });
        Ok(Some(picture))
    }

    /// Called at the first event of each of Unity's frames, with its number. A ticket is not idle while the render
    /// thread has yet to reach it.
    pub fn next_frame(&mut self, number: u64) {
        self.tickets.retain_mut(|ticket| {
            ticket.idle_frames += u32::from(ticket.has_run || ticket.number < number);
            ticket.idle_frames <= MAX_IDLE_FRAMES && (!ticket.has_run || self.views.contains_key(&ticket.picture.view))
        });
    }

    /// Drops all tickets, whose native pointers die with the device.
    pub fn forget_device(&mut self) {
        self.tickets.clear();
        self.first_number = unique_id();
        self.views.values_mut().for_each(|(_, stats)| *stats = Stats::default());
    }

    /// Whether a view may still be drawn. A script can destroy one that the render thread has yet to draw.
    pub fn needs(&self, view: View) -> bool {
        self.views.contains_key(&view) || self.tickets.iter().any(|ticket| ticket.picture.view == view)
    }

    pub fn set_stats(&mut self, view: View, stats: Stats) {
        self.views.entry(view).and_modify(|entry| entry.1 = stats);
    }

    pub fn report(&mut self, error: Error) {
        self.error.get_or_insert(error);
    }

    pub fn take_error(&mut self) -> Result<()> {
        self.error.take().map_or(Ok(()), Err)
    }

    fn entry(&mut self, view: View) -> Result<&mut (ViewDesc, Stats)> {
        self.views.get_mut(&view).ok_or_else(|| stale_handle("view"))
    }
}

impl Views for Outbox {
    fn create_view(&mut self, desc: &ViewDesc) -> Result<View> {
        let view = bytemuck::cast(unique_id());
        self.views.insert(view, (*desc, Stats::default()));
        Ok(view)
    }

    fn update_view(&mut self, view: View, desc: &ViewDesc) -> Result<()> {
        self.entry(view).map(|entry| entry.0 = *desc)
    }

    fn destroy_view(&mut self, view: View) -> Result<()> {
        self.views.remove(&view).map(drop).ok_or_else(|| stale_handle("view"))
    }

    fn stats(&mut self, view: View) -> Result<Stats> {
        self.entry(view).map(|entry| entry.1.clone())
    }

    fn limits(&self) -> Limits {
        self.limits
    }

    fn close(&mut self) {
        *self = Self { first_number: u64::MAX, ..Self::new() };
    }
}
